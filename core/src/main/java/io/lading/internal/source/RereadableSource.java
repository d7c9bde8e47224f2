package io.lading.internal.source;

import io.lading.Message;
import io.lading.WrongCallException;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.source.file.StreamCopy;
import io.lading.internal.source.spool.CopiedPart;
import io.lading.spi.DeclaredTable;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.ReadSettings;
import io.lading.spi.Source;
import io.lading.spi.SourcePart;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source all of whose parts can be read any number of times, as a load needs. */
public record RereadableSource(
        List<SourcePart> parts,
        List<Message> notes,
        @Nullable DeclaredTable table) implements Source {
    /** Asks the source for its parts, and copies those that can be read only once to the scratch folder. */
    public static Source of(Source source, ReadSettings settings, ScratchFolder scratch) {
        List<SourcePart> parts = source.parts().stream()
                .map(part -> part.canBeReadAgain() ? part : copy(part, settings, scratch))
                .toList();
        if (parts.isEmpty()) {
            throw new WrongCallException("A source needs at least one part, even if that has no rows.");
        }
        return new RereadableSource(parts, source.notes(), source.table());
    }

    private static SourcePart copy(SourcePart part, ReadSettings settings, ScratchFolder scratch) {
        return part instanceof InputFile file
                ? StreamCopy.of(file, scratch.folder())
                : new CopiedPart(part, ReadRequest.of(settings, List.of()), scratch);
    }
}
