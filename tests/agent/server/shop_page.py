"""The chat inside a shop's page."""

import time

import jwt


class ShopPage:
    """A page of a shop's site, which `load` writes anew as its backend would."""

    def __init__(self, site, page):
        self.site, self.page, self.chat = site, page, page.frame_locator("iframe")

    def load(self, token, *, opened=True, product=""):
        self.page.reload()
        data = f'data-token="{token}" data-product="{product}"'
        self.page.set_content(f'<script src="{self.site.url}/embed.js" {data}></script>')
        if opened:
            self.page.get_by_role("button", name="Customer service").click()
        return self.chat

    def expire(self):
        """From now on the server refuses the page's token, as it would once the hour is up."""
        expired = jwt.encode({"sub": "c1001", "exp": time.time() - 1}, self.site.secret)

        def late(route):
            headers = route.request.headers
            stale = jwt.decode(headers["authorization"][7:], options={"verify_signature": False}).get("fresh") is None
            route.continue_(headers=headers | {"authorization": f"Bearer {expired}"} if stale else headers)

        self.page.route("**/v1/**", late)

    def renew(self):
        token = jwt.encode({"sub": "c1001", "exp": time.time() + 600, "fresh": True}, self.site.secret)
        self.page.evaluate("token => kefu.setToken(token)", token)
