"""The reference is made from the docstrings, and they must be true to the code."""

import inspect
import re

import pytest
import surface
import write_reference
from write_reference import PUBLIC

FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
MAKERS = surface.RESULTS | surface.VALUES
USUAL = {"shoe", "rules", "procedure", "keywords"}


def listed_names(value):
    """The names that open the items of a docstring's lists."""
    openings = re.findall(r"(?m)^- (`[^:]*):", write_reference.docstring(value))
    return set(re.findall(r"`(\w+)", " ".join(openings)))


def test_the_page_is_current():
    assert write_reference.PAGE.read_text("utf-8") == write_reference.page(), "run make reference"


def test_every_public_name_has_an_entry():
    written = {name for section in write_reference.entries().values() for name in section}
    assert set(PUBLIC) - written == {"__version__"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_explains_just_the_arguments_that_it_has(name):
    own = inspect.signature(inspect.unwrap(FUNCTIONS[name])).parameters
    assert listed_names(FUNCTIONS[name]) == set(own) - USUAL


@pytest.mark.parametrize("name", MAKERS)
def test_a_value_has_the_attributes_that_its_docstring_lists(name):
    value = MAKERS[name]()
    arguments = inspect.signature(type(value)).parameters if type(value).__name__ in PUBLIC else ()
    assert listed_names(type(value)) <= {*dir(value), *arguments}
