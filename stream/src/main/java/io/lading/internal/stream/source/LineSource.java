package io.lading.internal.stream.source;

import io.lading.internal.stream.offset.StreamInput.SeenFile;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Lines that have one offset: a pipe, a file, or one of the files that take a followed name in turn. */
interface LineSource {
    /** Why a source is read. */
    enum Arrival {
        /** The user named it, or it was found when the stream started. */
        NAMED,
        /** It took the place of a file that is gone, and may be that file, saved anew. */
        REPLACED,
        /** The file before it was kept under another name. */
        ROTATED
    }

    /** From the first line. A pipe can be opened only once. */
    LineReader open(BooleanSupplier stopping);

    /** Null for a pipe. */
    @Nullable
    SeenFile file();

    default Arrival arrival() {
        return Arrival.NAMED;
    }

    /** Lets go of the file. It may still be opened again, if it can be found. */
    default void release() {}
}
