package io.lading.internal.source.text;

import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.source.compression.DecompressingStream;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.file.ReadFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's text as UTF-8, without its byte-order mark or a final Ctrl-Z. A file in UTF-8 is handed on unchecked. */
public final class TextStream implements AutoCloseable {
    /** A position past the end of any text. */
    public static final long NO_END = Long.MAX_VALUE;

    /** Changes the text once it is UTF-8. */
    public interface Rewriter {
        ByteReader rewrite(ByteReader text, boolean startsWithMark);
    }

    private record Mark(String encoding, String bytes) {}

    /** UTF-32LE comes before UTF-16LE, whose mark is the start of its own. */
    private static final List<Mark> MARKS = List.of(
            new Mark("UTF-8", "\357\273\277"),
            new Mark("UTF-32LE", "\377\376\0\0"),
            new Mark("UTF-32BE", "\0\0\376\377"),
            new Mark("UTF-16LE", "\377\376"),
            new Mark("UTF-16BE", "\376\377"));

    private static final int LONGEST_MARK = 4;

    /** Each read of a remote file's channel is a request. */
    private static final int SEEKING_READ_BYTES = 4 << 20;

    private final String name;
    private final InputStream source;
    private final PushbackInputStream stream;
    private final boolean compressed;
    private final Charset encoding;
    private final @Nullable Transcoder transcoder;
    private final ByteReader text;
    private ByteBuffer transcoded = ByteBuffer.allocate(0);
    private long fileBytes;
    private boolean startsWithMark;

    public TextStream(DecompressedFile content, @Nullable Charset given) {
        this(content, given, (text, startsWithMark) -> text);
    }

    public TextStream(DecompressedFile content, @Nullable Charset given, Rewriter rewriter) {
        name = content.file().name();
        compressed = content.compression() != null;
        source = content.open();
        stream = new PushbackInputStream(source, LONGEST_MARK);
        try {
            encoding = readMark(given);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        transcoder = encoding.equals(StandardCharsets.UTF_8) ? null : new Transcoder(name, encoding);
        text = rewriter.rewrite(new EndOfFileMark(this::readUtf8), startsWithMark);
    }

    private TextStream(String name, InputStream source) {
        this.name = name;
        this.source = source;
        stream = new PushbackInputStream(source);
        compressed = false;
        encoding = StandardCharsets.UTF_8;
        transcoder = null;
        text = new EndOfFileMark(this::readUtf8);
    }

    /** Whether {@link #from} works. */
    public static boolean canSeek(DecompressedFile content, @Nullable Charset given) {
        try (TextStream whole = new TextStream(content, given)) {
            return content.isSeekable() && whole.transcoder == null;
        }
    }

    /** The text from a position on, without reading what comes before. */
    public static TextStream from(DecompressedFile content, long position) {
        String mark = MARKS.get(0).bytes();
        SeekableByteChannel channel = content.file().openChannel();
        TextStream rest = new TextStream(
                content.file().name(), new BufferedInputStream(Channels.newInputStream(channel), SEEKING_READ_BYTES));
        try {
            channel.position(position + (content.start().startsWith(mark) ? mark.length() : 0));
        } catch (IOException e) {
            rest.close();
            throw ReadFailure.of(rest.name, e);
        }
        return rest;
    }

    private Charset readMark(@Nullable Charset given) {
        byte[] start = new byte[LONGEST_MARK];
        int count = readFile(start, 0, LONGEST_MARK);
        String text = new String(start, 0, count, StandardCharsets.ISO_8859_1);
        for (Mark mark : MARKS) {
            if (text.startsWith(mark.bytes())) {
                if (given != null && !mark.encoding().startsWith(given.name())) {
                    throw new RefusedException(Message.of(
                            name + " starts with the byte-order mark of " + mark.encoding() + ", but ",
                            Option.ENCODING,
                            " says " + given.name() + ". Leave out ",
                            Option.ENCODING,
                            "."));
                }
                unread(Arrays.copyOfRange(start, mark.bytes().length(), count));
                startsWithMark = true;
                return Charset.forName(mark.encoding());
            }
        }
        unread(Arrays.copyOf(start, count));
        return given == null ? StandardCharsets.UTF_8 : given;
    }

    /** The given one, or that of the byte-order mark. */
    public Charset encoding() {
        return encoding;
    }

    /** Whether the file does, so that a {@link ByteOrderMark} at the start of a later line is no part of a value. */
    public boolean startsWithMark() {
        return startsWithMark;
    }

    /** How many of the file's own bytes have been read. */
    public long fileBytes() {
        // A zip member is unpacked too, but its size is the unpacked one.
        return source instanceof DecompressingStream unpacking && compressed ? unpacking.storedBytes() : fileBytes;
    }

    /** Reads {@code length} bytes, or fewer if the text ends. */
    public int read(byte[] into, int offset, int length) {
        return text.read(into, offset, length);
    }

    private int readUtf8(byte[] into, int offset, int length) {
        if (transcoder == null) {
            return readFile(into, offset, length);
        }
        int count = 0;
        while (count < length && (transcoded.hasRemaining() || !transcoder.finished())) {
            if (!transcoded.hasRemaining()) {
                transcoded = transcoder.next(this::readFile);
            }
            int step = Math.min(length - count, transcoded.remaining());
            transcoded.get(into, offset + count, step);
            count += step;
        }
        return count;
    }

    /** Reads past {@code length} bytes, which a fingerprint must still see. */
    public void skip(long length) {
        byte[] ignored = new byte[(int) Math.min(length, 1 << 16)];
        for (long left = length; left > 0; left -= ignored.length) {
            read(ignored, 0, (int) Math.min(left, ignored.length));
        }
    }

    private int readFile(byte[] into, int offset, int length) {
        try {
            int count = stream.readNBytes(into, offset, length);
            fileBytes += count;
            return count;
        } catch (IOException e) {
            throw ReadFailure.of(name, e);
        }
    }

    private void unread(byte[] bytes) {
        try {
            stream.unread(bytes);
            fileBytes -= bytes.length;
        } catch (IOException e) {
            throw ReadFailure.of(name, e);
        }
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw ReadFailure.of(name, e);
        }
    }
}
