from pozzolan.wording import either, listed, quoted


def test_lists_read_as_sentences():
    assert [listed(items, 3) for items in ("", "a", "abc")] == ["", "a", "a, b and c"]
    assert listed(range(1003), 2) == "0, 1 and 1,001 more"
    assert (quoted("ab"), either("ab")) == ("'a' and 'b'", "'a' or 'b'")
