<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="1" errors="1" time>
<testsuite name="build/tests/unit/runner/specimens/limits_and_escapes" skipped="1" tests="4" failures="1" errors="1" time>
<testcase classname="-odd suite" name="names_lose_their_controls.a b c .back\slash and " time><system-out>tab	here � \xef\xbf\xbe  ﾾ 🙂 \xf0\x9f
</system-out></testcase>
<testcase classname="-odd suite" name="skips_with_a_tab" time><skipped message="a&#9;b"/></testcase>
<testcase classname="-odd suite" name="fails_on_two_lines" time><failure message="tests/unit/runner/specimens/limits_and_escapes.c:29: one&#9;tab">tests/unit/runner/specimens/limits_and_escapes.c:29: one	tab
two
rerun: build/tests/unit/runner/specimens/limits_and_escapes -- '-odd suite.fails_on_two_lines'
</failure></testcase>
<testcase classname="vfake" name="the run"><error message="a filter matched nothing"/></testcase>
</testsuite>
</testsuites>
