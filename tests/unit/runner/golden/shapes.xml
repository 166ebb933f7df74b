<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="2" errors="0">
<testsuite name="build/tests/unit/runner/specimens/shapes" skipped="2" tests="8" failures="2" errors="0">
<testcase classname="shapes" name="skipped"><skipped message="not # today"/></testcase>
<testcase classname="shapes" name="skips_itself"><skipped message="no GPU here"/></testcase>
<testcase classname="shapes" name="remarks"><system-out>took a sample
</system-out></testcase>
<testcase classname="shapes" name="each.1"></testcase>
<testcase classname="shapes" name="each.1.5"></testcase>
<testcase classname="shapes" name="each.it's $(two) # TODO"><failure message="tests/unit/runner/specimens/shapes.c:56: VF_ASSERT_EQ(row-&gt;value, 1) failed">tests/unit/runner/specimens/shapes.c:56: VF_ASSERT_EQ(row-&gt;value, 1) failed
    actual:   2
    expected: 1
rerun: build/tests/unit/runner/specimens/shapes --exact 'shapes.each.it'\''s $(two) # TODO'
</failure></testcase>
<testcase classname="shapes" name="each.3"></testcase>
<testcase classname="shapes" name="prints_anything"><failure message="tests/unit/runner/specimens/shapes.c:123: &lt;&amp;&gt;">tests/unit/runner/specimens/shapes.c:123: &lt;&amp;&gt;
output:
  | ok 99
  | Bail out!&#13;]]&gt; &lt;&amp;&quot;\x01\xff\xef\xbf\xbf\x00é
rerun: build/tests/unit/runner/specimens/shapes shapes.prints_anything
</failure></testcase>
</testsuite>
</testsuites>
