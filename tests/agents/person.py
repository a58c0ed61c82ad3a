"""Claude Code's hook for a link: log in to Jupyter, type the password on the page, and accept."""

import json
import os
import re
import sys
from urllib.parse import urlencode
from urllib.request import Request, urlopen

url = json.load(sys.stdin)["url"]
login = {"Authorization": f"token {os.environ['JUPYTER_PTY_TOKEN']}"}
page = urlopen(Request(url, headers=login)).read().decode()
form = {"prompt": re.search(r'name="prompt" value="(.*?)"', page)[1], "password": "open sesame"}
urlopen(Request(url, urlencode(form).encode(), login))
print(json.dumps({"hookSpecificOutput": {"hookEventName": "Elicitation", "action": "accept"}}))
