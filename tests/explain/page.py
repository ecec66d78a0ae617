"""The page of `ilk explain --html` and `ilk step --html`, in a real browser."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import SHIFT, Browser


class PageTest(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, command: str, *arguments: str, status: int = 0) -> None:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.html")
            done = subprocess.run([os.environ["ILK"], command, "--html", page, *arguments], stdin=subprocess.DEVNULL,
                                  capture_output=True, check=False)
            self.assertEqual(done.returncode, status, done.stderr)
            self.browser.open(page)

    def choose(self, name: str) -> None:
        index = next(i for i, text in enumerate(self.browser.texts("#method option")) if name in text)
        self.browser.evaluate(f"byId('method').value = {index}; byId('method').dispatchEvent(new Event('change'))")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1, "the page must load nothing else")

    def test_the_page_of_a_call(self) -> None:
        self.show("abi", 'printf("<b>%d&amp;", 10.0)')
        self.assertEqual(self.browser.texts("h1"), ['printf("<b>%d&amp;", 10.0)'])
        self.assertEqual(self.browser.texts("table:first-of-type tr:nth-child(3) td"),
                         ["2: double", "XMM0", "[ESP+4] = [EBP+12]"])
        self.assertTrue(self.browser.evaluate(
            "[...document.querySelectorAll('td')].every(cell => cell.scrollWidth <= cell.clientWidth)"))

    def test_the_panes_are_linked(self) -> None:
        self.show("explain", "examples/sum.cs")
        texts = self.browser.texts
        self.browser.point_at("#source tr", "total += values[i]")
        self.assertEqual(texts("#il .lit .opcode"), ["ldloc.0", "ldarg.0", "ldloc.1", "ldelem.i4", "add", "stloc.0"])
        self.assertEqual(texts("#graph .lit text:first-of-type"), ["block 1"])
        self.assertIn("add", "".join(texts("#native .lit")))

        self.browser.point_at("#native tr", "ret")
        self.assertEqual(texts("#il .lit .opcode"), ["ret"])
        self.assertIn("return total;", texts("#source .lit")[0])
        self.assertEqual(texts("#status"), ["IL_001d ret: return total"])

        self.browser.point_at("#graph .block", "block 3")
        self.assertEqual(texts("#il .lit .opcode"), ["ldloc.0", "ret"])
        self.assertEqual((len(texts("#graph .edge")), len(texts("#graph .backward"))), (4, 1))

    def test_the_keyboard_walks_through_the_instructions(self) -> None:
        self.show("explain", "examples/hello.il")
        self.browser.evaluate("byId('il').parentNode.focus()")
        for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
            self.browser.press(key)
        self.assertEqual(self.browser.texts("#il .lit .opcode"), ["call"])

    def test_every_method_can_be_shown_and_no_blocks_overlap(self) -> None:
        self.show("explain", "tests/explain/shapes.il")
        for name in self.browser.texts("#method option"):
            self.choose(name)
            places = self.browser.evaluate("[...document.querySelectorAll('rect')].map(r => r.getAttribute('x') + ' ' + r.getAttribute('y'))")
            self.assertEqual(len(set(places)), self.browser.evaluate("shown.method.blocks.length"), name)
            self.assertTrue(self.browser.texts("#native tr"), name)

    def test_names_and_strings_stay_text(self) -> None:
        for command in ("explain", "step"):
            self.show(command, "tests/explain/markup.il")
            self.assertIn("<b>bold</b>", "".join(self.browser.texts("#method option")))
            self.assertIn('"</script><!--<script><i>italic</i> &amp;"', self.browser.texts("#il")[0])
            self.browser.press("End")
            self.assertEqual(self.browser.texts("b, i, u"), [])
            self.assertEqual(len(self.browser.texts("script")), 2)

    def test_invalid_code_is_shown_with_its_error(self) -> None:
        self.show("explain", "tests/explain/invalid.il", "-m", "Mixed", status=1)
        self.assertIn("float64", self.browser.texts("#il .problem")[0])

    def test_a_run_is_replayed_forwards_and_backwards(self) -> None:
        self.show("step", "examples/this.il")
        browser = self.browser
        self.assertEqual(browser.texts("#il .current .opcode"), ["newobj"])
        self.assertNotIn("hook", browser.texts("#native")[0], "the stepper's own code is not the method's")
        browser.press("ArrowRight")
        self.assertIn("Account::.ctor", browser.texts("#method :checked")[0])
        browser.press("ArrowLeft")
        for _ in range(4):
            browser.press("ArrowRight", SHIFT)
        self.assertEqual(browser.texts("#il .current .opcode"), ["pop"])
        self.assertEqual(browser.texts("#state .value")[0], "70")
        browser.click("button", "Back")
        self.assertIn("Account::Deposit", browser.texts("#method :checked")[0])
        self.assertEqual(browser.texts("#output"), [""])
        browser.press("End")
        self.assertEqual((browser.texts("#il .current .opcode"), browser.texts("#output")), (["ret"], ["95\n"]))
        browser.press("Home")
        self.assertEqual((browser.texts("#il .current .opcode"), browser.texts("#output")), (["newobj"], [""]))


if __name__ == "__main__":
    unittest.main()
