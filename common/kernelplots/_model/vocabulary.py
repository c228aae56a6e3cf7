"""The words that inference knows, all in one place.

No list can be complete. A missing word may cost the user a flag, and must never cost a wrong
answer: the data overrules these, and what it cannot settle is a doubt.
"""

import re

# What a column is for

#: By `name_key`: the columns that name the implementation.
IMPL_COLUMNS = (
    *("impl", "implementation", "provider", "contender"),
    *("kernelprovider", "implname", "providername"),
)
#: Searched for in a column's words, which have lost their digits.
COUNTER = re.compile(
    r"\b(occupancy|hit (rate|ratio|pct)|util|utili[sz]ation|registers|regs|spills?|ipc|busy"
    r"|(ai[cv] )?(mac|cube|vec|vector|scalar|mte|fixpipe) (ratio|pct)"
    r"|(dram|sm|l|compute|tensor)( throughput)? (pct|percent))\b"
)
SHARE_WORDS = {"ratio", "pct", "percent", "util", "utilization", "efficiency"}
#: By `name_key`: columns that name the implementation unless the headers or the data say otherwise.
OFTEN_IMPL_COLUMNS = (
    *("backend", "variant", "method", "library", "lib", "framework", "engine"),
    *("kernel", "algorithm", "algo", "version"),
)
BOOKKEEPING = re.compile(r"timestamp.*|date(time)?|host(name)?|checksum|timeout.*")
METHOD_COLUMN = re.compile(r"(n|num)?warmups?(iter[a-z]*|runs|ms)?|(rep|repeat|budget)ms")
TEST_DURATION = re.compile(r"(test|bench|benchmark)duration")
STATUS_WORDS = {"status", "passed", "pass", "valid", "correct", "correctness", "check", "ok"}
STATUS_WORDS |= {"success", "verified", "allclose", "match", "matches", "close", "isclose"}
#: These make a status wherever they stand in a name, and not only at its end.
CHECK_WORDS = {"correct", "correctness", "passed", "allclose", "verified"}
ERROR_WORDS = {"err", "error", "errors", "diff", "rmse", "mse", "mae", "mismatch", "mismatches"}
RATIO_WORDS = {"speedup", "slowdown", "vs", "gain", "improvement", "delta", "change", "diff"}
RATIO_WORDS |= {"winner"}
RANK_WORDS = {"rank", "ranking", "best", "place", "position", "pos", "order", "top", "winner"}
SCORE = re.compile(r"(?i)(?<![a-z])(?:(?P<accuracy>accuracy|acc)|perplexity|ppl)(?![a-z])")
CALL_COUNT = re.compile(
    r"(n|num|total)?(calls?|counts?|callcount|weight|freq|frequency|invocations|launches|instances)"
)
#: The count that each word of a header stands for. The first that a header has decides.
LANE_COUNT_WORDS = {
    "true": "true",
    "active": "true",
    "unmasked": "true",
    "false": "false",
    "inactive": "false",
    "masked": "false",
    "total": "total",
}
LANE_BY_PRODUCT_WORDS = {"pct", "percent", "percentage", "usage", "ratio", "trial", "timestamp"}
KERNEL_NAME_COLUMNS = (
    "kernelname",
    "kernel",
    "name",
    "opname",
    "op",
    "operator",
    "function",
    "layer",
    "stage",
)
LAUNCH_COUNT_COLUMNS = (
    "count",
    "calls",
    "ofcalls",
    "ncalls",
    "numcalls",
    "instances",
    "invocations",
    "launches",
)
CALL_COLUMNS = ("calls", "ncalls", "numcalls", "callcount")

# What a header says is measured

TIME_WORDS = {"time", "times", "duration", "dur", "latency", "lat", "runtime", "elapsed", "timing"}
TIME_WORDS |= {"耗时", "时间", "延迟", "时延", "用时"}
MEMORY_WORDS = {"memory", "mem", "vram", "rss"}
QUANTITY_WORDS = {"bandwidth", "bw", "throughput", "perf", "performance", "speed"}
QUANTITY_WORDS |= {"带宽", "吞吐", "吞吐量", "性能"}
QUANTITY_WORDS |= {"value", "score", "measurement"} | TIME_WORDS | MEMORY_WORDS
FILLER_WORDS = {"effective", "achieved", "exec", "execution", "in", "usage"}
FILLER_WORDS |= {"pct", "percent", "dev", "deviation"}
#: Where a header has one of these, its unit cannot be a time.
RATE_WORDS = {"throughput", "tput", "thpt", "rate", "bandwidth", "bw"}
#: In `tok_s` the underscore stands for a slash. In `step_s` and `cublas_s` it does not.
COUNTED_ITEM = re.compile(
    r"tok|img|req|it|(?:tok|token|item|elem|element|sample|image|img|op|iter|step|req|request"
    r"|row|frame|querie|seq|word|msg|byte)s",
    re.IGNORECASE,
)
#: The statistic that each word stands for. `other` is a measure of spread that has no use here.
STATISTICS = {
    **dict.fromkeys(("median", "med", "p50", "q50", "q2"), "median"),
    **dict.fromkeys(("mean", "avg", "average"), "mean"),
    **dict.fromkeys(("std", "stddev", "stdev", "sd", "sigma"), "std"),
    **dict.fromkeys(("cv", "rsd", "noise", "spread"), "cv"),
    **dict.fromkeys(("min", "minimum"), "min"),
    **dict.fromkeys(("max", "maximum"), "max"),
    **dict.fromkeys(("low", "lo", "lower"), "low"),
    **dict.fromkeys(("high", "hi", "upper"), "high"),
    **dict.fromkeys(("var", "variance", "sem", "stderr", "mad"), "other"),
    "iqr": "iqr",
    **dict.fromkeys(("ci", "ci95", "err", "error"), "other"),
    "q1": "p25",
    "q3": "p75",
}

# What a dimension describes

SETTING = re.compile(
    r"config|cfg|block|tile|warps?|stages?|swizzle|group|split|splitk|threads?|depth|algo"
    r"|algorithm|kernel|path|solution|best|extra|notes?|comments?|remarks?|options|version|commit"
    r"|bound|bottleneck|build|unroll|vec|vectorize|prefetch|waves|ctas|cluster|workgroup"
)
_EXTENTS = (
    r"[a-z]|bs|[nq]?dim|hdim|size|[a-z]*len|lens|length|batch|seq|rows|cols|columns|ctx|context"
    r"|tokens|hidden|n?heads?|width|height|vocab|channels"
)
SIZE = re.compile(rf"{_EXTENTS}|elements|numel|bytes|count|arg")
#: People choose these, whereas a count of elements or bytes may follow from them.
PLAIN_SIZE = re.compile(rf"{_EXTENTS}|shape|dtype")
IDENTITY = re.compile(
    r"shape|case|name|benchmark|test|table|op|operator|dtype|impl|model|mode|pass|phase"
)
COMMIT = re.compile(r"commit|sha|hash|rev|revision")
KERNEL_NAMES = {"op", "opname", "operator", "kernel", "kernelname", "benchmark", "test"}
DEVICE_NAMES = {"device", "devicename", "gpu", "gpuname", "npu", "hardware"}
#: What a kernel uses. It follows from the kernel, and says nothing of the problem.
RESOURCE = re.compile(
    r"(static|dynamic)?(shared(mem(ory)?)?(bytes|size|kb|perblock)|sharedmem(ory)?|(smem|lds)\w*)"
    r"|(num|n)?(reg(ister)?s|[sv]gprs?|spills?)(perthread|count)?|occupancy"
)
FOOTPRINT = {
    "allocated",
    "alloc",
    "reserved",
    "used",
    "peak",
    "workspace",
    "file",
    "binary",
    "code",
}
AMOUNT_OF_MEMORY = {"size", "bytes", "kb", "mb", "gb", "kib", "mib", "gib"}
SENSED = {"clock", "clk", "temp", "temperature", "power"}
SENSOR_UNITS = {"mhz", "ghz", "c", "w", "watts"}
LABEL_NAME = re.compile(r"(?i)version|release|commit|(?<![a-z])(ver|sha|hash|rev|tag)(?![a-z])")

#: The models of GPUs and NPUs, as a text names them.
ACCELERATOR = re.compile(
    r"(?<![\w-])(?:(?:RTX(?: PRO)?|GTX|RX) ?A?\d{3,4}(?: ?(?:Ti|SUPER|Super|XTX?|GRE|Ada|Laptop))*"
    r"|(?:[AHBV]|G[HB])[1-8]00|H20|L[24]0S?|(?:Tesla|NVIDIA) [A-Z]\d{1,2}[A-Z]?|MI\d{3}[AX]?"
    r"|Ascend ?\d{3}[A-Z]?\d?|Apple M\d(?: (?:Pro|Max|Ultra))?)(?!\w)"
)
PROCESSOR_MODEL = re.compile(
    r"\b(?:Xeon(?:\(R\))?|EPYC|Ryzen|Threadripper|Core Ultra|i[3579](?=-))"
    r"(?:[ -][\w()]+){0,3}?[ -]\d{3,5}[A-Z\d]*"
)

# Implementations and the parts of an operation

DATE_COLUMNS = ("date", "datetime", "timestamp")
PROCESSOR = re.compile(
    r"(?i)\bcpu\b|^host |processor|xeon|epyc|ryzen|core\(tm\)|neoverse|cortex|graviton|kunpeng"
    r"|x86|aarch64|^arm(64)?$"
)
#: The names of a time that is the sum of others.
WHOLE = re.compile(r"total|overall|e2el?|endtoend|(fwd|forward)(and|plus)?(bwd|backward)")
#: These are latencies of a served model, and never implementations. `e2el` loses its digit.
SERVING_WORDS = frozenset({"ttft", "tpot", "itl", "tbt", "el"})
PHASES = {"fwd", "bwd", "forward", "backward", "prefill", "decode"}
#: Benchmark, baseline, reference, original, and before the change. Chinese has no spaces.
CHINESE_BASELINE = re.compile("标杆|基线|基准|参考|原始|原版|(优化|修改|融合)前")
#: From the surest sign of a baseline to the weakest.
BASELINE_WORDS = [
    *("baseline", "base", "before", "old", "original", "orig", "reference", "ref", "master"),
    *(
        "legacy",
        "previous",
        "prev",
        "torch",
        "pytorch",
        "eager",
        "huggingface",
        "vendor",
        "cublas",
        "rocblas",
        "cudnn",
    ),
    *("naive", "separate", "unfused", "single", "math", "copy", "main"),
]
#: As part of a longer name, such as `fast_math`, these say little.
WEAK_BASELINE_WORDS = {"single", "math", "copy", "main"}
CANDIDATE_WORDS = {"ours", "mine", "my", "new", "fused", "custom", "optimized", "opt"}
CANDIDATE_WORDS |= {"after", "pr", "head", "patched", "candidate", "current", "branch"}
#: `fwd_ms` and `bwd_ms` are two metrics, and not two implementations. `e2e` and `h2d` lose their 2.
PHASE_WORDS = {"fwd", "bwd", "forward", "backward", "total", "prefill", "decode", "compile", "e"}
PHASE_WORDS |= {"wall", "real", "step", "cpu", "gpu", "host", "device", "kernel", "h", "d"}
PHASE_WORDS |= {"warm", "cold"} | SERVING_WORDS

# Outcomes

YES = re.compile(r"(?i)true|t|yes|y|1(\.0*)?|[✓✔✅]|是")
NO = re.compile(r"(?i)false|f|no|n|0(\.0*)?|[✗✘❌]|否")
SUCCEEDED = re.compile(
    r"(?i)ok(ay)?|success(ful)?|succeeded|pass(ed)?|done|valid|correct|measured"
    r"|complete(d)?|finished|good|fine|normal|verified|match(ed)?|stable|通过|成功"
    # These only repeat a comparison, as nvbench's do.
    r"|same|fast(er)?|slow(er)?"
)
NOTHING = re.compile(r"(?i)|none|-|n/a|ref(erence)?")
SKIPPED = re.compile(r"(?i)skip.*|disabled|not[ _]run")
FAILED = re.compile(
    r"(?i)fail|(?<![a-z])(err(or)?|oom|nan)(?![a-z])|error$|out[ _]of|time(d[ _])?out|crash|invalid"
    r"|unsupported|not[ _]supported|exception|abort|killed"
    r"|(?<!de)fault|segv|\bsig[a-z]{3,4}\b|signal|core.dump|illegal|hang|hung|assert|panic|fatal|died"
    r"|terminated|broken|\bbad\b|exit\D*[1-9]|失败"
)
WARNING = re.compile(r"(?i)warn|nois|unstable|throttl")
EXIT_CODE = re.compile(r"(exit|ret|return|error|err)(code|status)|rc|errno")
WRONG = re.compile(r"(?i)incorrect|wrong|mismatch|diverge|inaccurate|differs?$")
#: A whole cell that can only be an outcome, whatever its column is called.
PLAIN_OUTCOME = re.compile(
    r"(?i)[✓✔✅✗✘❌]? ?(ok|success|pass(ed)?|(in)?correct|wrong|mismatch|fail(ed|ure)?|oom"
    r"|crash(ed)?|skip(ped)?)([:(].*| \(.*)?|[✓✔✅✗✘❌]"
)
#: What people and programs write where a number could not be had.
IN_PLACE_OF_NUMBER = re.compile(
    r"(?i)[-–—✗✘❌]|n/?a|nan|-?inf|none|null|#[A-Z/0]+[!?]?|(cuda[ _])?(oom|out[ _]of[ _]memory)"
    r"|fail(ed|ure)?|err(or)?|crash(ed)?|time(d[ _])?out|(un|not[ _])supported|skip(ped)?"
)
CLOSING_OUTCOMES = {"ok", "pass", "passed", "fail", "failed", "mismatch", "incorrect"}

# Rows and lines that are no results

SUMMARY_LABEL = re.compile(
    r"(?i)(grand |overall )?(total|sum|mean|average|avg|ave|geo(metric)?[ _.]?mean|overall|median"
    r"|summary)"
    r"\b.{0,20}|\w{0,8}(?:合计|总计|平均值?)"
)
NEVER_AN_OPERATOR = ("geo", "total", "grand", "overall", "average")
LOGGED_FAILURE = re.compile(
    r"(?i)\b(fail(ed|ure)?|error|oom|out of memory|crash(ed)?|timed? ?out)\b"
)
#: A count that a run arrived at, and was not given.
#: These number the repeats of a benchmark, wherever they stand.
REPEAT_NUMBERS = ("run", "trial")
RUN_OUTCOME = re.compile(r"(?i)total|successful|failed|completed|peak|generated|status|disposition")
#: A time that says how long something will take, and not how long it took.
PROGRESS = re.compile(
    r"(?i)(ing up for|\bestimated|\bremaining|\btarget time to):? ~?\d|\d ?\w+ (left|remaining)\b"
    r"|\d%\||: Analyzing$"
)
BEST_CAPTION = re.compile(r"(?i)\b(best|fastest|winner|optimal|selected|chosen)\b")
#: By `name_key`: keys that only wrap what is under them, and so name nothing.
JSON_WRAPPER = re.compile(
    r"(benchmark|bench|test|runtime|timing|perf|eval)?"
    r"(results?|data|records|rows|entries|items|cases|details|runs|measurements|benchmarks|tests"
    r"|stat(istic)?s|metrics?|summary|config(uration)?s?|param(eter)?s|args|settings|shape"
    r"|meta(data)?|info|env(ironment)?|context|hardware|machine|system)"
)
SAMPLES_KEY = re.compile(
    r"(?i)(?<![a-z])(?:raw_?|all_?)?(?:samples|times|timings|latencies|durations|values|data|runs)"
    r"(?![a-z])"
)

#: In the runs that `bench --base` saves, this column names the two sides.
REVISION_COLUMN = "revision"

#: An implementation that only moves the data, which no kernel that also computes can beat.
LIMIT = re.compile(r"(torch|cuda|device|plain|mem|memory|dd)?(copy|memcpy|clone)(only|kernel)?")
