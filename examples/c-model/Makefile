# make [BUILD=folder] [BUG=1] [SPEC=amendments]
BUILD ?= build
BUG ?= 0
ASCERT ?= ascert
CXXFLAGS ?= -O2 -g -Wall -Wextra -Wno-unused-parameter

# Always rebuilt, since BUG and the installed rules are not files that make can see.
.PHONY: all
all:
	mkdir -p "$(BUILD)"
	$(ASCERT) spec export --format c-abi > "$(BUILD)/ascert.h"
	$(ASCERT) spec export --format c $(if $(SPEC),--spec "$(SPEC)") > "$(BUILD)/ascert_spec.h"
	$(CXX) -std=c++17 $(CXXFLAGS) -shared -fPIC -DPLANTED_BUG=$(BUG) -I"$(BUILD)" \
		-o "$(BUILD)/model.so" device.cpp ctrl.cpp dma.cpp
