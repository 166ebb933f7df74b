$(BUILD)/tests/ecosystem/runner_tools/run: | $(call specimens_of,tests/unit/runner)

# Both libraries as one shared object, as a project that builds everything that way would have them.
$(BUILD)/shared-test/libvfake-both.so: $(CORE_SOURCES) $(TEST_SOURCES)
	$(MAKE) BUILD=$(@D) CFLAGS='-O0 -fPIC' $(@D)/libvfake.a $(@D)/libvfake-test.a
	$(CC) -shared -Wl,--whole-archive $(@D)/libvfake-test.a $(@D)/libvfake.a -Wl,--no-whole-archive \
		$(LDLIBS) -o $@

$(BUILD)/tests/ecosystem/runner_tools/run: | $(BUILD)/shared-test/libvfake-both.so
