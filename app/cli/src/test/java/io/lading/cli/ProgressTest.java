package io.lading.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void aLogGetsALineEveryFewSeconds() {
        assertThat(shownAfter(Progress.Style.LINES, 400, Duration.ofSeconds(4))).isEqualTo("Paused\\u001B.\n");
        assertThat(shownAfter(Progress.Style.LINES, 400, Duration.ofSeconds(30)))
                .isEqualTo("Checking: 25%, 60,000 rows, 2,000 rows/s, 1 min 30 s left\nPaused\\u001B.\n");
    }

    @Test
    void aTerminalGetsABarThatIsErasedBeforeAMessage() {
        assertThat(shownAfter(Progress.Style.BAR, 400, Duration.ofMillis(400))).isEqualTo("Paused\\u001B.\n");
        assertThat(shownAfter(Progress.Style.BAR, 400, Duration.ofSeconds(30)))
                .containsPattern("\rChecking +25% \\[=+ +] 60,000 rows, 2,000 rows/s, 1 min 30 s left\033\\[K")
                .endsWith("\033[?7l\r\033[K\033[?7hPaused\\u001B.\n");
    }

    @Test
    void aStepOfUnknownSizeShowsItsTime() {
        assertThat(shownAfter(Progress.Style.LINES, 0, Duration.ofSeconds(30)))
                .startsWith("Checking: 60,000 rows, 2,000 rows/s, 30.0 s so far\n");
        assertThat(shownAfter(Progress.Style.BAR, 0, Duration.ofSeconds(30))).contains("30.0 s so far\033[K");
    }

    @Test
    void quietShowsNothing() {
        assertThat(shownAfter(Progress.Style.NONE, 400, Duration.ofSeconds(30))).isEmpty();
    }

    private static String shownAfter(Progress.Style style, long total, Duration elapsed) {
        AtomicLong clock = new AtomicLong();
        return Call.capture(Map.of(), shell -> {
                    try (Progress progress = new Progress(shell, style, clock::get)) {
                        progress.step("Checking", total);
                        progress.advance(100, 60_000);
                        synchronized (progress) {
                            clock.set(elapsed.toNanos());
                            progress.tick();
                            progress.tick();
                            progress.say("Paused\033.");
                            progress.close();
                        }
                    }
                    return 0;
                })
                .err();
    }
}
