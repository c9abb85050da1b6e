# make [verilator | icarus | lint] [BUILD=folder]
BUILD ?= build
ASCERT ?= ascert
OPT ?= -O2
SOURCES = "$(BUILD)/ascert_spec.sv" ctrl_register.sv address_generator.sv loop_unit.sv

# Always rebuilt, since the installed rules are not files that make can see.
.PHONY: verilator icarus lint exports

verilator: exports
	verilator --cc --exe --build --trace -Wall --top-module loop_unit --Mdir "$(BUILD)" \
		-CFLAGS -fPIC -LDFLAGS -shared -o loop_unit.so \
		-MAKEFLAGS "-s OPT_FAST=$(OPT) OPT_GLOBAL=$(OPT)" $(SOURCES) "$(CURDIR)/adapter.cpp"

# cocotb's runner looks for sim.vvp.
icarus: exports
	iverilog -g2012 -s loop_unit -o "$(BUILD)/sim.vvp" $(SOURCES)

lint: exports
	verilator --lint-only -Wall --top-module loop_unit $(SOURCES)

exports:
	mkdir -p "$(BUILD)"
	$(ASCERT) spec export --format sv > "$(BUILD)/ascert_spec.sv"
	$(ASCERT) spec export --format c-abi > "$(BUILD)/ascert.h"
