"""What a node counts for /diagnostics."""

import time
from collections import Counter
from collections.abc import Mapping

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

REPEAT_S = 10.0


class Vitals:
    def __init__(self) -> None:
        self.messages: Counter[str] = Counter()
        self.busy_s = 0.0
        self._since_s = time.monotonic()
        self._refused, self._error = 0, ""
        self._reported_s: dict[str, float] = {}

    def is_news(self, error: str) -> bool:
        """Counts a refused message, and says whether to log it. Numbers aside, each cause is logged now and then."""
        self._refused, self._error, now_s = self._refused + 1, error, time.monotonic()
        self._reported_s = {cause: then_s for cause, then_s in self._reported_s.items() if now_s - then_s < REPEAT_S}
        return self._reported_s.setdefault("".join(filter(str.isalpha, error))[:40], now_s) == now_s

    def status(self, name: str, warning: str, figures: Mapping[str, object]) -> DiagnosticStatus:
        """Rates are since the last status."""
        elapsed_s, self._since_s = time.monotonic() - self._since_s, time.monotonic()
        messages, self.messages = self.messages, Counter(dict.fromkeys(self.messages, 0))
        values = {
            **{f"{topic} (Hz)": count / elapsed_s for topic, count in list(messages.items())},
            "processing (ms a second)": 1000 * self.busy_s / elapsed_s,
            "refused messages": self._refused,
            **figures,
        }
        level = DiagnosticStatus.ERROR if self._error else DiagnosticStatus.WARN if warning else DiagnosticStatus.OK
        pairs = [KeyValue(key=key, value=f"{v:.1f}" if isinstance(v, float) else str(v)) for key, v in values.items()]
        status = DiagnosticStatus(
            level=level, name=name, message=self._error or warning or "ok", hardware_id="avkws", values=pairs
        )
        self.busy_s, self._error = 0.0, ""
        return status
