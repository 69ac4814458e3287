"""What a reader does with a page, and sees on it."""

NULL = "no value (null)"


def find(page, id):
    page.fill("#search", id)
    page.press("#search", "Enter")
    return page.locator("#panel")


def column(page, table, number):
    return page.get_by_role("table", name=table, exact=True).locator(f"td:nth-child({number})")


def names(page):
    return page.locator("#panel .name:visible")


def listed(page, name):
    """An entry of the panel's lists."""
    return page.locator("#panel .choice:visible").filter(has=page.get_by_text(name, exact=True))


def painted(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def centre(page):
    painted(page)
    box = page.locator("#stage").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def under_centre(page):
    page.mouse.move(0, 0)
    page.mouse.move(*centre(page))
    return page.locator("#tooltip:visible strong")


def spots(page, colour):
    """Where the map has a colour, as shares of its width and height."""
    painted(page)
    return page.eval_on_selector(
        "#map",
        """(canvas, colour) => {
            const { width, height, data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            const [wanted] = new Uint32Array(Uint8Array.from(colour).buffer);
            const found = [];
            new Uint32Array(data.buffer).forEach((pixel, at) => {
                if (pixel === wanted) found.push([(at % width) / width, at / width / height]);
            });
            return found;
        }""",
        [*bytes.fromhex(colour[1:]), 255],
    )


def printing(page):
    """Lay the page out as for paper."""
    painted(page)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
