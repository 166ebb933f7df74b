FILE_APIS := tests/ecosystem/redirect_file_apis
FILE_APIS_INCLUDES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I gio-2.0))

$(BUILD)/$(FILE_APIS)/run: $(BUILD)/libvfake-redirect.a
$(BUILD)/$(FILE_APIS)/run: private OWN_LIBS := -luv -lgio-2.0 -lgobject-2.0 -lglib-2.0

$(call objects,$(FILE_APIS)/glib.c): private OWN_FLAGS = $(FILE_APIS_INCLUDES)
LINT_INCLUDES += $(FILE_APIS_INCLUDES)
