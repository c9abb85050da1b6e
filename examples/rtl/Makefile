# make [BUILD=folder] [BUG=1]
BUILD ?= build
BUG ?= 0
ASCERT ?= ascert

# Always rebuilt, since BUG and the installed rules are not files that make can see.
# cocotb's runner looks for sim.vvp.
.PHONY: all
all:
	mkdir -p "$(BUILD)"
	$(ASCERT) spec export --format sv > "$(BUILD)/ascert_spec.sv"
	iverilog -g2012 -s loop_unit -Ploop_unit.PLANTED_BUG=$(BUG) -o "$(BUILD)/sim.vvp" \
		"$(BUILD)/ascert_spec.sv" ctrl_register.sv address_generator.sv loop_unit.sv
