ilk_add_python_test(layers layers.py)
