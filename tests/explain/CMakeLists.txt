ilk_add_unit_test(words)
ilk_add_python_test(views ../harness/transcript.py tests/explain/views.md)
ilk_add_python_test(listings listings.py)
ilk_add_python_test(page page.py)
