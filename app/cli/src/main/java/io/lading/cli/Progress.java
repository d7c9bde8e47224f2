package io.lading.cli;

import io.lading.ProgressListener;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Shows progress on standard error. Workers only store numbers; a thread of its own does the drawing. */
final class Progress implements ProgressListener, AutoCloseable {
    /** How progress is shown. */
    enum Style {
        NONE,
        BAR,
        LINES
    }

    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration BEFORE_BAR = Duration.ofMillis(500);
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);

    private final Shell shell;

    private final LongSupplier nanoTime;
    private volatile long done;
    private volatile long rows;
    private Style style;
    private String subject = "";
    private String step = "";
    private long total;
    private long stepStartNanos;
    private Duration lastLine = Duration.ZERO;
    private @Nullable Bar bar;
    private boolean ticking;
    private boolean resting;
    private boolean hasSpoken;
    private boolean closed;

    Progress(Shell shell, Style style, LongSupplier nanoTime) {
        this.shell = shell;
        this.style = style;
        this.nanoTime = nanoTime;
    }

    @Override
    public synchronized void step(String name, long total) {
        removeBar();
        step = subject + name;
        resting = false;
        this.total = total;
        done = 0;
        rows = 0;
        stepStartNanos = nanoTime.getAsLong();
        lastLine = Duration.ZERO;
        if (!ticking && style != Style.NONE) {
            ticking = true;
            Thread ticker = new Thread(this::tickUntilClosed, "lading-progress");
            ticker.setDaemon(true);
            ticker.start();
        }
    }

    @Override
    public void advance(long done, long rows) {
        this.done = done;
        this.rows = rows;
    }

    @Override
    public synchronized void say(String sentence) {
        if (style != Style.NONE) {
            warn(sentence);
        }
    }

    @Override
    public synchronized void warn(String sentence) {
        removeBar();
        shell.tell(sentence);
        hasSpoken = true;
    }

    synchronized void silence() {
        style = Style.NONE;
    }

    /** Names the table that the next steps are for. */
    synchronized void about(String table) {
        subject = table + ": ";
    }

    /** Shows nothing until the next step, and sets what it has said apart from the result that follows. */
    synchronized void rest() {
        resting = true;
        removeBar();
        if (hasSpoken) {
            shell.tell("");
            hasSpoken = false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        removeBar();
    }

    /** Shows what is due, and says whether the job still runs. */
    synchronized boolean tick() {
        if (closed || resting) {
            return !closed;
        }
        Duration elapsed = Duration.ofNanos(nanoTime.getAsLong() - stepStartNanos);
        if (style == Style.BAR && elapsed.compareTo(BEFORE_BAR) >= 0) {
            if (bar == null) {
                bar = new Bar(shell, Text.escaped(step), total);
            }
            bar.show(Math.min(done, total), details(elapsed));
        } else if (style == Style.LINES && elapsed.minus(lastLine).compareTo(BETWEEN_LINES) >= 0) {
            lastLine = elapsed;
            hasSpoken = true;
            shell.tell(step + ": " + (total > 0 ? Math.min(done, total) * 100 / total + "%, " : "") + details(elapsed));
        }
        return true;
    }

    private String details(Duration elapsed) {
        long doneNow = done;
        String speed = rows > 0 ? Text.rows(rows) + ", " + Text.rate(rows, elapsed) + ", " : "";
        if (doneNow <= 0 || doneNow >= total) {
            return speed + Text.duration(elapsed) + " so far";
        }
        long millisLeft = Math.round((double) elapsed.toMillis() * (total - doneNow) / doneNow);
        return speed + Text.duration(Duration.ofMillis(millisLeft)) + " left";
    }

    private void tickUntilClosed() {
        do {
            LockSupport.parkNanos(TICK.toNanos());
        } while (tick());
    }

    private void removeBar() {
        if (bar != null) {
            bar.remove();
            bar = null;
        }
    }
}
