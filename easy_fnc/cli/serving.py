"""`easy-fnc serve`."""

from importlib.util import find_spec

from easy_fnc.cli.approving import unattended
from easy_fnc.cli.session import Session
from easy_fnc.common.files import read_secret
from easy_fnc.errors import EasyFncError, missing_extra


def serve(session: Session) -> int:
    if not find_spec("starlette") or not find_spec("uvicorn"):
        raise missing_extra("server")
    from easy_fnc.server import KEY_VARIABLE, Service, listen, run_server

    options, key = session.options, read_secret(KEY_VARIABLE)
    if options.dry_run:
        raise EasyFncError("serve has no --dry-run. Without --functions it runs nothing itself.")
    toolbox = session.toolbox()
    with listen(options.host, options.port, key) as listener:
        backend = session.connect(options.model, options.base_url)
        template, planner = session.setting(backend)
        service = Service(
            backend,
            toolbox,
            template=template,
            planner=planner,
            instructions=session.instructions,
            options=session.sampling,
            approve=unattended(options.allow),
            review=not options.no_review,
        )
        host = f"[{options.host}]" if ":" in options.host else options.host
        session.err.say(f"Serving {backend.info.name} at http://{host}:{listener.getsockname()[1]}/v1", "bold")
        session.err.say(f"It runs {len(toolbox)} functions itself. Ctrl-C stops it.", "dim")
        run_server(service, listener, key=key, workers=options.workers, queue=options.queue)
    return 0
