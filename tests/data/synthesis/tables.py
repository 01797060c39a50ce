"""Simulated concretes with more columns."""

from dataclasses import replace

import numpy as np

from pozzolan.data.schema import Column


def with_column(data, name, values, **meaning):
    schema = data.schema.replace(inputs=(*data.schema.inputs, Column(name=name, **meaning)))
    return replace(data, schema=schema, X=np.column_stack([data.X, values]))
