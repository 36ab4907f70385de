PYTHON ?= python3
BIN = .venv/bin

.PHONY: chat test test-model test-transformers bench fuzz

chat: .venv/.product
	@echo "make chat passes --yes: Ollama and a model (3.4 to 6.2 GB) are downloaded if you have none."
	@$(BIN)/python main.py --yes $(ARGS)

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -q $(ARGS)

test-model: .venv/.dev
	$(BIN)/pytest -q -m starter $(ARGS)

test-transformers: .venv/.dev
	$(BIN)/pip install -q -e '.[transformers]'
	$(BIN)/pytest -q -m transformers $(ARGS)

bench: .venv/.product
	$(BIN)/python -m bench $(ARGS)

fuzz: .venv/.dev
	$(BIN)/pip install -q atheris
	$(BIN)/python -m bench.fuzz -max_total_time=600

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	@echo "Installing easy_fnc into .venv (about a minute)."
	@$(BIN)/pip install -q -r requirements.txt
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@ .venv/.product
