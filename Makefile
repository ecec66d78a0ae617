# A thin front for CMake. Most targets first install the Debian packages that they lack.

PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

BUILD_PACKAGES := gcc libc6-dev cmake libmd-dev nettle-dev libssl-dev libexpat1-dev zlib1g-dev libzydis-dev libicu-dev libjson-c-dev
RUN_PACKAGES := $(BUILD_PACKAGES) mono-mcs libedit2 libmono-system-numerics4.0-cil libmono-corlib4.5-dll libmono-system-core4.0-cil
PEER_PACKAGES := $(RUN_PACKAGES) mono-runtime
DEB_PACKAGES := $(RUN_PACKAGES) gcc-multilib lib32z1-dev dpkg-dev file
TEST_PACKAGES := $(PEER_PACKAGES) $(DEB_PACKAGES) git pkgconf mandoc mono-devel libbrotli1 tzdata ncurses-base libcmocka-dev chromium chromium-sandbox python3
LINT_PACKAGES := $(TEST_PACKAGES) clang-format clang-tidy
BENCH_PACKAGES := $(PEER_PACKAGES) python3 time libmono-profiler
DOTNET_BENCH_PACKAGES := $(RUN_PACKAGES) python3 time

C_FILES = $(shell find src include tests examples tools -name '*.[ch]')

# $(call build,FOLDER,CMAKE OPTIONS)
build = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_OPTIONS) && cmake --build $(1) --parallel $(JOBS)
# $(call run_tests,FOLDER)
run_tests = ctest --test-dir $(1) --parallel $(JOBS) --output-on-failure --no-tests=error $(if $(ONLY),-R '$(ONLY)')
report_left_out = count=$$(ctest --test-dir build -N -L lacks-sdk $(if $(ONLY),-R '$(ONLY)') | sed -n 's/^Total Tests: //p'); \
	[ "$$count" = 0 ] || echo "$$count tests were left out, because they need the .NET 10 SDK. Install it and set" \
	"DOTNET_ROOT, or install micromamba or conda, with which make test gets it."

.PHONY: all run install deb test test-harmony coverage lint format bench bench-dotnet bench-packages clean

all:
	@$(call build,build)

run:
	@tools/install-packages $(RUN_PACKAGES)
	@$(call build,build)
	build/ilk run examples/hello.il

# PREFIX=FOLDER says where, and DESTDIR=FOLDER stages it. After sudo, build/ goes back to the checkout's owner.
install:
	@tools/install-packages $(RUN_PACKAGES)
	@$(call build,build)
	@cmake --install build --prefix '$(PREFIX)'
	@if [ $$(id -u) = 0 ]; then chown -R --reference=. build; fi
	@if [ '$(DESTDIR)$(PREFIX)' = /usr/local ] && [ $$(id -u) = 0 ]; then ldconfig; fi

deb:
	@tools/install-packages $(DEB_PACKAGES)
	@$(call build,build)
	@cd build && cpack

# ONLY=REGEX limits the run to the tests that it matches.
test:
	@tools/install-packages $(TEST_PACKAGES)
	@tools/find-sdk --install >/dev/null || true
	@$(call build,build,-DILK_TESTS=ON)
	@$(call run_tests,build)
	@$(call build,build/checked,-DILK_TESTS=ON -DILK_CHECKED=ON -DILK_SANITIZE=ON)
	@$(call run_tests,build/checked)
	@$(report_left_out)

# gcov's own complaints would otherwise reach the standard error that tests judge.
# This one downloads from NuGet.
test-harmony:
	@tools/install-packages $(RUN_PACKAGES)
	@$(call build,build)
	@bash tests/harmony/agreement.sh build/ilk

coverage: export GCOV_ERROR_FILE = $(CURDIR)/build/coverage/gcov.log
coverage:
	@tools/install-packages $(TEST_PACKAGES) lcov
	@$(call build,build/coverage,-DILK_TESTS=ON -DILK_COVERAGE=ON)
	@find build/coverage -name '*.gcda' -delete
	@$(call run_tests,build/coverage)
	@lcov --quiet --capture --directory build/coverage --include '$(CURDIR)/src/*' -o build/coverage/lines.info
	@genhtml build/coverage/lines.info -o build/coverage/report | tail -n 3

lint:
	@tools/install-packages $(LINT_PACKAGES)
	@tools/check-layers
	@clang-format --dry-run --Werror $(C_FILES)
	@cmake -S . -B build/lint --log-level=WARNING -DILK_TESTS=ON -DILK_CHECKED=ON
	@echo $(filter-out tests/dotnet/programs/%,$(filter %.c,$(C_FILES))) | xargs -n 4 -P $(JOBS) clang-tidy -p build/lint --quiet

format:
	@clang-format -i $(C_FILES)

# ONLY='NAME...' limits the run to those programs, and OPTIONS are those of benchmarks/compare, such as --aot.
bench:
	@tools/install-packages $(BENCH_PACKAGES)
	@$(call build,build)
	@benchmarks/compare $(OPTIONS) $(ONLY)

bench-dotnet:
	@tools/install-packages $(DOTNET_BENCH_PACKAGES)
	@$(call build,build)
	@benchmarks/compare --set dotnet $(OPTIONS) $(ONLY)

# This one downloads from NuGet.
bench-packages:
	@tools/install-packages $(DOTNET_BENCH_PACKAGES)
	@$(call build,build)
	@benchmarks/compare --set packages $(OPTIONS) $(ONLY)
	@$(if $(ONLY),,benchmarks/ilasm)

clean:
	rm -rf build
