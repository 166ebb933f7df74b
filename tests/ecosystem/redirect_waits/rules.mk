WAITS := tests/ecosystem/redirect_waits

$(BUILD)/$(WAITS)/run: $(BUILD)/libvfake-redirect.a
$(BUILD)/$(WAITS)/run: private OWN_LIBS := -luv -lglib-2.0

$(call objects,$(WAITS)/glib.c): private OWN_FLAGS = $(FILE_APIS_INCLUDES)
