package io.lading;

/** Hears how a job is going. Called from several threads, and often: return quickly, and throw nothing. */
public interface ProgressListener {
    /** Hears nothing. */
    ProgressListener NONE = new ProgressListener() {};

    /**
     * A step begins, and the one before is over.
     *
     * @param name such as "Checking" or "Building indexes"
     * @param total the step's size in units of its own; 0 if unknown
     */
    default void step(String name, long total) {}

    /** The step has done {@code done} of its total, and {@code rows} rows, since it began. */
    default void advance(long done, long rows) {}

    /** Something to know at once, such as a retry or a pause. */
    default void say(String sentence) {}

    /** The same for something that the user may not have meant, which should be heard even where progress is not. */
    default void warn(String sentence) {
        say(sentence);
    }
}
