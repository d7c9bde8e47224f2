package io.lading.cli.output;

import io.lading.ProgressListener;
import io.lading.support.ControlCharacters;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Shows progress on standard error. Workers only store numbers; a thread of its own does the drawing. */
public final class ProgressDisplay implements ProgressListener, AutoCloseable {
    /** How progress is shown. */
    public enum Style {
        NONE,
        BAR,
        LINES
    }

    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration BEFORE_BAR = Duration.ofMillis(500);
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);

    private final CommandEnvironment env;

    private final LongSupplier nanoTime;
    private volatile long done;
    private volatile long rows;
    private Style style;
    private String tablePrefix = "";
    private String step = "";
    private long total;
    private long stepStartNanos;
    private Duration lastLine = Duration.ZERO;
    private @Nullable TerminalProgressBar bar;
    private boolean ticking;
    private boolean paused;
    private boolean hasPrinted;
    private boolean closed;

    public ProgressDisplay(CommandEnvironment env, Style style, LongSupplier nanoTime) {
        this.env = env;
        this.style = style;
        this.nanoTime = nanoTime;
    }

    @Override
    public synchronized void step(String name, long total) {
        removeBar();
        step = tablePrefix + name;
        paused = false;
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
        env.printErr(sentence);
        hasPrinted = true;
    }

    public synchronized void silence() {
        style = Style.NONE;
    }

    /** Names the table that the next steps are for. */
    public synchronized void startTable(String table) {
        tablePrefix = table + ": ";
    }

    /** Shows nothing until the next step, and sets what it has printed apart from the result that follows. */
    public synchronized void pause() {
        paused = true;
        removeBar();
        if (hasPrinted) {
            env.printErr("");
            hasPrinted = false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        removeBar();
    }

    /** Shows what is due, and says whether the job still runs. */
    synchronized boolean tick() {
        if (closed || paused) {
            return !closed;
        }
        Duration elapsed = Duration.ofNanos(nanoTime.getAsLong() - stepStartNanos);
        if (style == Style.BAR && elapsed.compareTo(BEFORE_BAR) >= 0) {
            if (bar == null) {
                bar = new TerminalProgressBar(env, ControlCharacters.escape(step), total);
            }
            bar.show(Math.min(done, total), details(elapsed));
        } else if (style == Style.LINES && elapsed.minus(lastLine).compareTo(BETWEEN_LINES) >= 0) {
            lastLine = elapsed;
            hasPrinted = true;
            env.printErr(
                    step + ": " + (total > 0 ? Math.min(done, total) * 100 / total + "%, " : "") + details(elapsed));
        }
        return true;
    }

    private String details(Duration elapsed) {
        long doneNow = done;
        String speed = rows > 0 ? Quantities.rows(rows) + ", " + Quantities.rate(rows, elapsed) + ", " : "";
        if (doneNow <= 0 || doneNow >= total) {
            return speed + Quantities.duration(elapsed) + " so far";
        }
        long millisLeft = Math.round((double) elapsed.toMillis() * (total - doneNow) / doneNow);
        return speed + Quantities.duration(Duration.ofMillis(millisLeft)) + " left";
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
