"""The --html page, as a browser sees it."""

import shutil
import subprocess
import unittest
from dataclasses import dataclass, field
from html.parser import HTMLParser

from harness import ProjectTest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

TRANSPOSE = """\
__global__ void transpose(float* out, const float* in) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // REMARK
}

void run(float* out, const float* in) { transpose<<<1, dim3(32, 32)>>>(out, in); }
"""

MARKUP = "\"'></style></script><script>document.title=1</script><img src=x onerror=alert(1)><!--&amp;"


@dataclass
class Element:
    name: str
    attributes: dict[str, str]
    text: str = ""
    descendants: list["Element"] = field(default_factory=list)

    def select(self, name, css_class=None):
        return [
            element
            for element in self.descendants
            if element.name == name and css_class in [None, *element.attributes.get("class", "").split()]
        ]


class DomReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("document", {})]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, dict(attrs))
        for ancestor in self.open:
            ancestor.descendants.append(element)
        if tag != "meta":
            self.open.append(element)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        for element in self.open:
            element.text += data


@unittest.skipUnless(CHROMIUM, "needs Chromium")
class PageTest(ProjectTest):
    def load_page_for(self, name, source):
        page = self.root / "report.html"
        outcome = self.lint(self.write(name, source), "--html", page)
        self.assertEqual(outcome.status, 1, outcome.err)
        browser = [
            str(CHROMIUM),
            "--headless",
            # Its sandbox does not start as root, or in most containers.
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={self.root / 'profile'}",
            "--dump-dom",
            page.as_uri(),
        ]
        reader = DomReader()
        reader.feed(subprocess.run(browser, capture_output=True, check=True, timeout=120).stdout.decode())
        return reader.open[0]

    def test_a_bank_conflict_is_marked_drawn_and_linked(self):
        page = self.load_page_for("transpose.cu", TRANSPOSE)

        (finding,) = page.select("article", "finding")
        self.assertEqual(finding.select("code", "check")[0].text, "bank-conflict")
        self.assertEqual(finding.select("mark")[0].text, "tile[threadIdx.x][threadIdx.y]")
        self.assertEqual([bank.text for bank in finding.select("g", "conflict")], ["0"])
        self.assertEqual(len(finding.select("rect", "waiting")), 31)

        (kernel,) = page.select("article", "kernel")
        self.assertIn("32 wavefronts", kernel.select("tbody")[0].select("tr")[0].text)

        ids = [element.attributes["id"] for element in page.descendants if "id" in element.attributes]
        links = {element.attributes["href"] for element in page.descendants if "href" in element.attributes}
        self.assertEqual(len(ids), len(set(ids)))
        self.assertLessEqual(links, {"#" + name for name in ids})

    def test_source_and_file_names_stay_text(self):
        name = MARKUP + ".cu"
        page = self.load_page_for(name, TRANSPOSE.replace("REMARK", MARKUP))

        (listing,) = page.select("details", "file")
        self.assertEqual(listing.select("summary")[0].text, name)
        self.assertEqual([comment.text for comment in listing.select("i", "comment")], ["// " + MARKUP])
        self.assertEqual(page.select("title")[0].text, "cudalint report")
        for element in page.descendants:
            self.assertNotIn(element.name, {"script", "img", "link", "iframe"})
            self.assertFalse({"src", "onerror"} & element.attributes.keys())
