import random

import polars as pl
import pytest

from faultsift.sift.chains import root_causes
from faultsift.sift.long_traces import shorten_trace

SCHEMA = {"message": pl.String, "exception_type": pl.String, "stack_trace": pl.String}

JAVA = """\
com.shop.OrderException: order 17 failed
\tat com.shop.Orders.place(Orders.java:40)
\tSuppressed: java.io.IOException: close failed
\t\tat com.shop.Files.close(Files.java:9)
\tCaused by: java.io.EOFException: early
\t\t... 3 more
Caused by: java.net.SocketException: Connection reset
\tat java.base/sun.nio.ch.NioSocketImpl.read(NioSocketImpl.java:323)
\tat jdk.proxy2/jdk.proxy2.$Proxy87.post(Unknown Source)
\tat app//com.shop.Ledger.lambda$post$3(Ledger.java:71) ~[shop-1.4.2.jar:1.4.2]
\tat com.shop.Ledger.post(Ledger.java:70)
\tSuppressed: java.lang.IllegalStateException: not open
\t\tat com.shop.Pool.release(Pool.java:5)"""

ROOT_FIRST = """\
java.net.SocketException: Connection reset
\tat com.shop.Ledger.post(Ledger.java:70)
Wrapped by: com.shop.OrderException: order 17 failed
\tat com.shop.Orders.place(Orders.java:40)"""

ODI = """\
ODI-1217: Session LOAD_STOCK (4711) fails with return code 942.
ODI-1228: Task Insert rows fails on the target connection DWH.
Caused By: java.sql.SQLException: ORA-00942: table or view does not exist
\tat oracle.jdbc.driver.T4CTTIoer.processError(T4CTTIoer.java:450)"""

PYTHON = """\
Traceback (most recent call last):
  File "/srv/release-41/shop/views.py", line 8, in show
    return load(cart_id)
  File "/srv/release-41/shop/carts.py", line 21, in load
    return Cart.objects.get(id=cart_id)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "/srv/venv/lib/python3.11/site-packages/django/db/models/query.py", line 637, in get
    raise self.model.DoesNotExist(
shop.models.Cart.DoesNotExist: no such cart
  asked by: checkout

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/srv/release-41/shop/views.py", line 10, in show
    next(fallbacks)
StopIteration

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "/srv/release-41/shop/app.py", line 3, in handle
    show()
RuntimeError: generator raised StopIteration"""

PYTHON_GROUP = """\
  + Exception Group Traceback (most recent call last):
  |   File "/app/main.py", line 9, in main
  |     async with asyncio.TaskGroup() as group:
  | ExceptionGroup: unhandled errors in a TaskGroup (2 sub-exceptions)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "/app/prices.py", line 4, in fetch
    |     raise TimeoutError("prices")
    | TimeoutError: prices
    +---------------- 2 ----------------
    | Traceback (most recent call last):
    |   File "/app/stock.py", line 6, in count
    | KeyError: 'sku'
    +------------------------------------"""

DOTNET = """\
Shop.OrderException: Order failed
 ---> System.Net.Http.HttpRequestException: Sending failed
 ---> System.Net.Sockets.SocketException (111): Connection refused
   at System.Net.Sockets.Socket.Connect(EndPoint remote)
   at Shop.Ledger.<PostAsync>d__12.MoveNext() in C:\\build\\7\\Ledger.cs:line 31
   --- End of inner exception stack trace ---
   at Shop.Orders.Place(Order order) in C:\\build\\7\\Orders.cs:line 12"""

NODE = """\
Error: checkout failed
    at checkout (/srv/app/checkout.js:12:9)
    ... 2 lines matching cause stack trace ... {
  [cause]: TypeError [ERR_INVALID_URL]: Invalid URL
      at new URL (node:internal/url:676:13)
      at send (/srv/app/node_modules/got/index.js:4:1)
      at async Ledger.post (/srv/app/ledger.js:30:5) {
    code: 'ERR_INVALID_URL'
  }
}"""

PINO = """\
Error: checkout failed
    at checkout (/srv/app/checkout.js:12:9)
caused by: Error: connect ECONNREFUSED 192.0.2.7:5432
    at /srv/app/db.js:8:11"""

GO = """\
panic: runtime error: index out of range [3] with length 2

goroutine 7 [running]:
runtime.goPanicIndex(0x3, 0x2)
\t/usr/local/go/src/runtime/panic.go:114 +0x7c
shop/cart.(*Cart).Total.func2({0xc000010000, 0x2})
\t/build/cart/cart.go:19 +0x1d
main.main()
\t/build/main.go:8 +0x25"""

JAVA_CHAIN = "com.shop.OrderException > java.net.SocketException"
TRACES = {
    "java": (JAVA, JAVA_CHAIN, "Connection reset", "com.shop.Ledger.lambda$post"),
    "root first": (ROOT_FIRST, JAVA_CHAIN, "Connection reset", "com.shop.Ledger.post"),
    "odi": (ODI, "java.sql.SQLException", "ORA-00942: table or view does not exist", None),
    "python": (
        PYTHON,
        "RuntimeError > StopIteration > shop.models.Cart.DoesNotExist",
        "no such cart\n  asked by: checkout",
        "carts.py in load",
    ),
    "python group": (PYTHON_GROUP, "ExceptionGroup > TimeoutError", "prices", "prices.py in fetch"),
    "dotnet": (
        DOTNET,
        "Shop.OrderException > System.Net.Http.HttpRequestException"
        " > System.Net.Sockets.SocketException",
        "Connection refused",
        "Shop.Ledger.<PostAsync>d.MoveNext",
    ),
    "node": (
        NODE,
        "Error > TypeError",
        "[ERR_INVALID_URL]: Invalid URL",
        "ledger.js in Ledger.post",
    ),
    "pino": (PINO, "Error", "connect ECONNREFUSED 192.0.2.7:5432", "db.js"),
    "go": (GO, None, GO.splitlines()[0], "shop/cart.(*Cart).Total"),
}


def cause_of(message=None, exception_type=None, stack_trace=None):
    fault = pl.DataFrame([(message, exception_type, stack_trace)], schema=SCHEMA, orient="row")
    return root_causes(fault).row(0, named=True)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("field", ["stack_trace", "message"])
@pytest.mark.parametrize("name", TRACES)
def test_reads_each_language_from_the_right_end(name, field, newline):
    trace, chain, text, frame = TRACES[name]
    types = chain.split(" > ") if chain else [None]
    assert cause_of(**{field: (trace + "\n").replace("\n", newline)}) == {
        "exception_type": types[0],
        "root_type": types[-1],
        "root_message": text,
        "chain": chain,
        "app_frame": frame,
    }


@pytest.mark.parametrize("trace", [JAVA, PYTHON, DOTNET, NODE])
def test_a_log_line_before_the_trace_changes_nothing(trace):
    assert cause_of(f"Could not serve order 17\n{trace}") == cause_of(stack_trace=trace)


@pytest.mark.parametrize(
    ("message", "root_type", "text"),
    [
        (
            "Task 4 exited : java.net.NoRouteToHostException: No route",
            "java.net.NoRouteToHostException",
            "No route",
        ),
        (
            "Save failed; nested exception is java.io.IOException: full",
            "java.io.IOException",
            "full",
        ),
        (
            "Save failed; nested exception is java.io.EOFException",
            "java.io.EOFException",
            "Save failed",
        ),
        ("A.OuterException: a ---> System.FormatException: b", "System.FormatException", "b"),
        ("KeyError: 'sku'", "KeyError", "'sku'"),
        ("requests.exceptions.ReadTimeout: slow", "requests.exceptions.ReadTimeout", "slow"),
        ("a.BException: one\ntwo\nCaused by: com.shop.Rejected", "com.shop.Rejected", "one\ntwo"),
        ("ODI-1226: Step fails.\nODI-1228: Task fails.", None, "ODI-1228: Task fails."),
        ("load user: query: dial tcp db:5432: refused", None, "dial tcp db:5432: refused"),
        (
            "dial tcp: lookup db: read udp dns:53: refused",
            None,
            "dial tcp: lookup db: read udp dns:53: refused",
        ),
    ],
)
def test_finds_a_chain_that_has_no_frames(message, root_type, text):
    cause = cause_of(message)
    assert (cause["root_type"], cause["root_message"]) == (root_type, text)


@pytest.mark.parametrize(
    "message",
    [
        "payment declined: reason: unknown",
        "sql.Open: unknown driver",
        "send mail: context deadline exceeded",
        "ledger returned 503: read tcp db:5432: connection reset",
        "state NEW ---> PAID is not allowed",
        "Error: disk is slow",
        "Retrying after IOException in worker",
        "Unexpected end\n at [Source: (String); line: 1, column: 2]",
    ],
)
def test_an_ordinary_message_is_its_own_root(message):
    assert cause_of(message, "Sent") == {
        "exception_type": "Sent",
        "root_type": "Sent",
        "root_message": message,
        "chain": "Sent",
        "app_frame": None,
    }


@pytest.mark.parametrize("code", ["status 503", "[401]", "ORA-00054", "exit code 3"])
def test_a_code_before_an_embedded_exception_is_kept(code):
    cause = cause_of(f"Call ended, {code}: java.io.IOException: closed")
    assert cause["root_type"] == "java.io.IOException"
    assert code in cause["root_message"]


def test_a_trace_of_frames_alone_continues_the_message():
    assert cause_of("No stock", "Shop.StockException", "   at Shop.Stock.Take(Int32 count)") == {
        "exception_type": "Shop.StockException",
        "root_type": "Shop.StockException",
        "root_message": "No stock",
        "chain": "Shop.StockException",
        "app_frame": "Shop.Stock.Take",
    }


def test_the_type_as_sent_stays_outermost():
    assert cause_of(None, "Boundary", JAVA)["chain"] == f"Boundary > {JAVA_CHAIN}"
    assert cause_of(None, "OrderException", JAVA)["chain"] == JAVA_CHAIN


def test_no_row_depends_on_its_batch():
    chance = random.Random(1)
    lines = [line for trace, *_ in TRACES.values() for line in trace.splitlines()]
    texts = [trace for trace, *_ in TRACES.values()] + [None, "", "plain", "\x1f", "né: ü\r"]
    texts += ["\n".join(chance.choices(lines, k=6)) for _ in range(30)]
    rows = [
        (chance.choice(texts), chance.choice([None, "Sent"]), chance.choice([None, text]))
        for text in texts * 2
    ]
    faults = pl.DataFrame(rows, schema=SCHEMA, orient="row")
    assert root_causes(faults).to_dicts() == [cause_of(*row) for row in rows]
    assert faults.rows() == rows


def test_an_empty_batch_has_the_columns():
    assert root_causes(pl.DataFrame(schema=SCHEMA)).dtypes == [pl.String] * 5


def with_deep_stacks(trace):
    """Buries each frame between hundreds of library frames."""
    lines = []
    for line in trace.splitlines():
        indent = line[: len(line) - len(line.lstrip(" \t|"))]
        if line.startswith(f"{indent}at "):
            padding = [f"{indent}at java.util.Pad.run(Pad.java:1)"] * 300
            lines += [*padding, line, *padding]
        elif line.startswith(f"{indent}File "):
            padding = [f'{indent}File "/usr/lib/python3.11/pad.py", line 1, in run'] * 300
            lines += [*padding, line, *padding]
        elif line.endswith(")") and trace is GO:
            lines += ["runtime.pad()\n\t/usr/local/go/src/runtime/pad.go:1"] * 300 + [line]
        else:
            lines.append(line)
    return "\n".join(lines)


@pytest.mark.parametrize("limit", [2_000, 8_000])
@pytest.mark.parametrize("name", TRACES)
def test_a_shortened_trace_has_the_same_cause(name, limit):
    trace = TRACES[name][0]
    short = shorten_trace(with_deep_stacks(trace), limit)
    assert len(short) <= limit
    assert "cut" in short
    assert cause_of(stack_trace=short) == cause_of(stack_trace=trace)


@pytest.mark.parametrize(
    ("trace", "outer_text"),
    [(JAVA, "order 17"), (PYTHON, "generator"), (DOTNET, "Sending"), (NODE, "checkout failed")],
)
def test_a_huge_outer_text_does_not_crowd_out_the_root(trace, outer_text):
    short = shorten_trace(trace.replace(outer_text, "payload\n" * 9_000, 1), 2_000)
    assert len(short) <= 2_000
    assert cause_of(stack_trace=short) == cause_of(stack_trace=trace)


def test_a_chain_of_thousands_keeps_both_ends():
    link = "\nCaused by: com.shop.OrderException: again\n\tat com.shop.Orders.retry(Orders.java:1)"
    trace = JAVA.replace("\nCaused by", link * 3_000 + "\nCaused by")
    short = shorten_trace(trace, 2_000)
    assert len(short) <= 2_000
    assert cause_of(stack_trace=short) == cause_of(stack_trace=JAVA)


@pytest.mark.parametrize("limit", [0, 10, 100, 400])
@pytest.mark.parametrize("text", [JAVA, PYTHON, "x" * 5_000])
def test_shortening_keeps_to_any_limit(text, limit):
    assert len(shorten_trace(text, limit)) <= limit


def test_a_trace_within_the_limit_is_untouched():
    assert shorten_trace(JAVA, len(JAVA)) == JAVA
