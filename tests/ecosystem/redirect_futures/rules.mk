FUTURES := tests/ecosystem/redirect_futures

$(BUILD)/$(FUTURES)/run: $(BUILD)/libvfake-redirect.a
$(BUILD)/$(FUTURES)/run: private OWN_LIBS := -lgtest

$(call objects,$(FUTURES)/futures.cc): private OWN_FLAGS := -std=c++20
$(BUILD)/lint/$(FUTURES)/futures.cc.ok: private LINT_INCLUDES += -std=c++20
