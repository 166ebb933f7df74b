# The tests share one amalgamation, compiled once with the warnings that users' files are held to.
# The libraries stand in for its sources as prerequisites.
JOINED := $(BUILD)/tests/ecosystem/install/amalgamation

$(JOINED)/vfake.c: $(LIBRARIES) $(wildcard src/package/amalgam* src/package/*.h)
	$(MAKE) amalgamation BUILD=$(patsubst %/,%,$(dir $(JOINED)))

$(JOINED)/%.o: $(JOINED)/vfake.c
	$(CC) -std=c11 $(USER_WARNINGS) $(CFLAGS) -Werror -c $(JOINED)/$*.c -o $@

$(BUILD)/tests/ecosystem/install/run: | all $(JOINED)/vfake.o $(JOINED)/vfake-test.o
