package io.lading.internal.stream.source;

import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.stream.offset.StreamInput;
import io.lading.internal.stream.offset.StreamInput.SeenFile;
import io.lading.internal.stream.offset.StreamOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a source is one that earlier runs have met.
 *
 * @param contentName comes from its lines up to the first change
 * @param file null for a pipe
 */
record InputIdentity(
        String contentName,
        RowOptionHashes options,
        @Nullable SeenFile file) {
    private static final int MAX_FILES = 32;

    static String contentName(LineReader atFirstChange) {
        return "lines " + LinePosition.hex(atFirstChange.rollingHash());
    }

    /** Other constants make other rows of the same lines, so they have a partition of their own. */
    String partitionAmong(List<StreamOffset> stored) {
        Optional<String> known = stored.stream()
                .filter(offset -> startsAlike(offset) && hasSameConstants(offset.input()))
                .max(Comparator.comparing((StreamOffset offset) -> hasKnownKey(offset.input()))
                        .thenComparingLong(StreamOffset::epoch))
                .map(StreamOffset::partition);
        StreamOffset plain = stored.stream()
                .filter(offset -> offset.partition().equals(contentName))
                .findFirst()
                .orElse(null);
        // The first release stored no constants, so its offset goes to whichever run comes next.
        boolean isPlain =
                plain == null ? !options.hasConstants() : !plain.input().isKnown();
        String own = options.constants() + (options.namesFile() && file != null ? file.path() : "");
        return known.orElse(isPlain ? contentName : contentName + " " + Fingerprint.of(own));
    }

    /** A partition for a file that is new, whatever it starts like. */
    String newPartitionAmong(List<StreamOffset> stored) {
        return stored.stream().anyMatch(this::startsAlike)
                ? contentName + " " + Fingerprint.fresh()
                : partitionAmong(stored);
    }

    private boolean hasKnownKey(StreamInput input) {
        return file != null
                && input.files().stream().anyMatch(seen -> seen.key().equals(file.key()));
    }

    private boolean startsAlike(StreamOffset offset) {
        return offset.partition().startsWith(contentName);
    }

    private boolean hasSameConstants(StreamInput input) {
        return input.constants().equals(options.constants())
                && (!options.namesFile() || file == null || hasKnownName(input) || isKnownFile(input));
    }

    boolean hasKnownName(StreamInput input) {
        return file != null
                && input.files().stream().anyMatch(seen -> seen.path().equals(file.path()));
    }

    /** Whether it is the very file that was read, which may have been renamed or added to. */
    boolean isKnownFile(StreamInput input) {
        return file != null && input.files().stream().anyMatch(seen -> seen.becomes(file));
    }

    /**
     * Whether it only repeats the content of a file whose rows later inputs have overwritten, as the third does of three
     * that set a row on, off and on.
     *
     * @param all the stored offsets of every stream
     */
    boolean repeatsOverwritten(StreamOffset own, List<StreamOffset> all) {
        List<StreamOffset> later = all.stream()
                .filter(other -> other.wroteAtMillis() > own.wroteAtMillis()
                        && other.tables().stream().anyMatch(table -> own.table(table.name()) != null))
                .toList();
        boolean nameWasReused = later.stream().anyMatch(other -> !startsAlike(other) && hasKnownName(other.input()));
        return file != null
                && own.input().isKnown()
                && !later.isEmpty()
                && (nameWasReused || !isKnownFile(own.input()));
    }

    /** What the ledger should hold from now on. */
    StreamInput addedTo(StreamInput stored) {
        List<SeenFile> files = new ArrayList<>(stored.files());
        if (file != null) {
            files.removeIf(seen -> seen.path().equals(file.path()));
            files.add(file);
        }
        return new StreamInput(
                options.constants(),
                options.others(),
                List.copyOf(files.subList(Math.max(0, files.size() - MAX_FILES), files.size())));
    }
}
