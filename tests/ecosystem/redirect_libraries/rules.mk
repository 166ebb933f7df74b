REDIRECTED := tests/ecosystem/redirect_libraries

$(BUILD)/$(REDIRECTED)/run: $(call objects,tests/ecosystem/sqlite_vfs/ledger.c)
$(BUILD)/$(REDIRECTED)/run $(call specimens_of,$(REDIRECTED)): $(BUILD)/libvfake-redirect.a
$(BUILD)/$(REDIRECTED)/run: private OWN_LIBS := -lsqlite3 -lz -llua5.4 -lxml2 -lcrypto
$(call specimens_of,$(REDIRECTED)): private OWN_LIBS := -ljson-c -lconfuse

$(call objects,$(REDIRECTED)/globals.c): private OWN_FLAGS := -isystem /usr/include/libxml2
LINT_INCLUDES += -isystem /usr/include/libxml2
