"""An account deletion through the gateway: blocked, approved, forwarded, and refused on replay.

Run it with `.venv/bin/python examples/gateway.py`. It starts a service and an accounts API of its
own, and plays the admin, the agent, the reviewer and the auditor in turn.
"""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx

CLAUZ3 = [sys.executable, "-m", "clauz3cli"]


class Accounts(BaseHTTPRequestHandler):
    def do_DELETE(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"deleted {self.path}".encode())

    def log_request(self, *_: object) -> None:
        print(f"  (the accounts API received {self.requestline})")


def sign_in(url: str, people: dict[str, str], who: str) -> httpx.Client:
    person, login = httpx.Client(base_url=url, trust_env=False), "/accounts/login/"
    form = {"username": people[who], "password": people[f"{who}_PASSWORD"]}
    person.post(login, data=form, headers={"X-CSRFToken": person.get(login).cookies["csrftoken"]})
    person.headers["X-CSRFToken"] = person.cookies["csrftoken"]
    return person


def story(url: str, upstream: str, data: Path) -> int:
    people = dict(line.split("=", 1) for line in (data / "people.env").read_text().split())
    admin, reviewer = sign_in(url, people, "ADMIN"), sign_in(url, people, "REVIEWER")
    route = {"upstream": upstream, "scope": "accounts.delete", "reversibility": "irreversible"}
    admin.post("/api/v1/routes", json={"name": "accounts", **route}).raise_for_status()
    create = ["manage", "create_agent", "janitor", "--owner", "admin", "--scope", route["scope"]]
    token = subprocess.check_output([*CLAUZ3, *create], text=True).strip()

    def delete(label: str, approval: str = "") -> str:
        headers = {
            "Authorization": f"Bearer {token}",
            "x-proofpath-intent-id": "close-account-42",
            "x-proofpath-causal-parent": "ticket-7",
            "x-proofpath-scope": "accounts.delete",
            "x-proofpath-reversibility": "irreversible",
            "x-proofpath-human-approval": approval,
        }
        target = f"{url}/gateway/accounts/42"
        said = httpx.delete(target, headers=headers, trust_env=False, timeout=60).json()
        verdict = said["proofpath"]
        print(f"{label}: {verdict['decision']}, {verdict['reason'] or said['upstream_body']}")
        return str(said["request_id"])

    approval = delete("With no approval")
    delete("While it waits", approval)
    request = reviewer.get(f"/api/v1/requests/{approval}").json()
    print(f"The reviewer approves: {request['guarantees'][0]['text']}")
    ruling = {"decision": "approve", "digest": request["digest"]}
    reviewer.post(f"/api/v1/requests/{approval}/decision", json=ruling).raise_for_status()
    delete("Once approved", approval)
    delete("Replayed", approval)

    for name in "audit", "keys":
        (data / name).write_bytes(admin.get(f"/api/v1/{name}").content)
    sys.stdout.flush()
    return subprocess.call([*CLAUZ3, "audit", "verify", "audit", "--keys", "keys"], cwd=data)


if __name__ == "__main__":
    accounts = HTTPServer(("127.0.0.1", 0), Accounts)
    threading.Thread(target=accounts.serve_forever, daemon=True).start()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        for name in list(os.environ):  # so that this cannot touch a real deployment
            if name.startswith(("CLAUZ3_", "DATABASE_", "REDIS_")):
                del os.environ[name]
        os.environ["CLAUZ3_DATA"] = folder
        up = [*CLAUZ3, "up", "--demo", "--port", str(port)]
        with subprocess.Popen(up, stdout=subprocess.PIPE, text=True) as service:
            try:
                if not any("Ready at" in line for line in service.stdout or ()):
                    sys.exit("The service did not start.")
                upstream = f"http://127.0.0.1:{accounts.server_port}/accounts"
                sys.exit(story(f"http://127.0.0.1:{port}", upstream, Path(folder)))
            finally:
                service.terminate()
