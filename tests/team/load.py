"""Many clients at once against `mlflow models serve`, with every answer checked."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import psutil
import requests

import pozzolan
from tests.faults.training import train
from tests.simulated import concretes
from tests.team.servers import Server, free_port

CLIENTS = 8
WATER, AGE = "Water (kg/m3)", "Age (days)"


def mixes(seed):
    """With a category in words and one in numbers, each of which changes the strength and has blanks."""
    table, rng = concretes(110, (7, 28), seed).to_frame(), np.random.default_rng(seed)
    kind, plant = (np.repeat(rng.integers(4, size=110), 2) for _ in range(2))
    table["Strength (MPa)"] *= (1 + 0.1 * kind) * (1 + 0.1 * plant)
    table.insert(0, "Cement type", np.array(["CEM I", "CEM II", "CEM III", None])[kind])
    table.insert(0, "Plant", np.array([1, 2, 10, None])[plant])
    return table


class Service:
    def __init__(self, address, server, model):
        self._address, self._server = f"{address}/invocations", server
        table = mixes(seed=1).drop(columns="Strength (MPa)")
        table.loc[::7, WATER] = np.nan
        self.expected, self.records = model.predict(table), json.loads(table.to_json(orient="records"))
        self._table = table

    def post(self, body, kind="application/json", session=requests):
        data = body if isinstance(body, str) else json.dumps(body)
        return session.post(self._address, data.encode(), headers={"Content-Type": kind}, timeout=120)

    def check_good(self, rng, session):
        rows = rng.sample(range(len(self.records)), rng.choice([1, 1, 1, 5]))
        records = [self.records[row] for row in rows]
        split = {"columns": list(records[0]), "data": [list(each.values()) for each in records]}
        body, kind = rng.choice(
            [
                ({"dataframe_records": records}, "application/json"),
                ({"dataframe_split": split}, "application/json"),
                (self._table.iloc[rows].to_csv(index=False), "text/csv"),
            ]
        )
        response = self.post(body, kind, session)
        assert response.status_code == 200, response.text
        for given, row in zip(response.json()["predictions"], rows, strict=True):
            expected = self.expected.iloc[row]
            assert given["warning"] == expected["warning"], (body, given)
            for key in ("prediction", "lower", "upper"):
                assert abs(given[key] - expected[key]) < 1e-6, (body, given)

    def malformed(self):
        """Each body, with the words that name its fault."""
        good = self.records[1]

        def one(record):
            return {"dataframe_records": [record]}

        return [
            ('{"dataframe_records": [', "valid JSON"),
            ({"dataframe_records": good}, "must be a list of records"),
            (one({key: value for key, value in good.items() if key != AGE}), f"no column '{AGE}'"),
            (one(good | {WATER: "plenty"}), "'plenty' is not a number"),
            (one(good | {WATER: [1, 2]}), "is not a number"),
            (one(good | {WATER: -160}), "-160 is negative"),
            (one(good | {AGE: float("inf")}), "infinite"),
            ({"dataframe_split": {"columns": list(good), "data": [[1, 2]]}}, "columns passed"),
            ({"dataframe_split": {"columns": list(good), "data": []}}, "no rows"),
            ({"inputs": {WATER: [160, 170, 180], AGE: [7, 28]}}, "not a table"),
        ]

    def check_malformed(self, body, words, session=requests):
        response = self.post(body, session=session)
        assert response.status_code == 400 and words in response.json()["message"], (body, response.text)

    def load(self, count, seed=0):
        """Every tenth request is malformed."""

        def client(first):
            rng = random.Random(f"{seed} {first}")
            with requests.Session() as session:
                for number in range(first, count, CLIENTS):
                    if number % 10:
                        self.check_good(rng, session)
                    else:
                        self.check_malformed(*rng.choice(self.malformed()), session)

        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(client, range(CLIENTS)))

    def megabytes(self):
        """Resident, over all of the server's processes."""
        top = psutil.Process(self._server.process.pid)
        return sum(each.memory_info().rss for each in (top, *top.children(recursive=True))) / 1e6


@contextmanager
def service(folder):
    """Serves the Production version of a model that it trains in the folder."""
    search = {"families": ["linear", "xgboost"], "trials": 2}
    train(folder, mixes(seed=0), data={"categories": ["Plant"]}, search=search, registry={"promote": True})
    port = free_port()
    command = f"mlflow models serve --model-uri models:/m/Production --env-manager local --port {port}"
    with Server(command, folder) as server:
        server.await_answer(address := f"http://127.0.0.1:{port}")
        yield Service(address, server, pozzolan.load("m", folder))
