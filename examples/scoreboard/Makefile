# make [BUILD=folder]; make run [PLUSARGS=+repeat_last_beat]
BUILD ?= build
ASCERT ?= ascert
OPT ?= -O1

# Always rebuilt, since the installed ascert is not a file that make can see.
.PHONY: all run
all:
	mkdir -p "$(BUILD)"
	$(ASCERT) spec export --format dpi-sv > "$(BUILD)/ascert_dpi.sv"
	$(ASCERT) spec export --format dpi-c > "$(BUILD)/ascert_dpi.c"
	verilator --binary -Wall --top-module testbench --Mdir "$(BUILD)" -o testbench \
		-MAKEFLAGS "-s OPT_FAST=$(OPT) OPT_GLOBAL=$(OPT)" \
		"$(BUILD)/ascert_dpi.sv" "$(abspath $(BUILD))/ascert_dpi.c" dma.sv testbench.sv

run:
	"$(BUILD)/testbench" $(PLUSARGS)
