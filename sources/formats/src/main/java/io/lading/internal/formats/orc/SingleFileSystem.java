package io.lading.internal.formats.orc;

import io.lading.internal.formats.RandomAccessInput;
import io.lading.spi.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;

/** An input file as the Hadoop file system that the ORC library insists on. It can only be opened. */
final class SingleFileSystem extends FilterFileSystem {
    static final Path PATH = new Path("input");

    private final InputFile file;

    SingleFileSystem(InputFile file) {
        this.file = file;
    }

    /** Gives timestamps as their writer's clock showed them, and all dates in the Gregorian calendar. */
    Reader reader() throws IOException {
        if (file.size() == 0) {
            throw new IOException("it is empty");
        }
        Configuration settings = new Configuration(false);
        Reader reader = OrcFile.createReader(
                PATH,
                OrcFile.readerOptions(settings)
                        .filesystem(this)
                        .maxLength(file.size())
                        .useUTCTimestamp(true)
                        .convertToProlepticGregorian(true));
        // For a file that names no calendar. Only old Java writers used the Julian one, but the library assumes it of
        // all.
        boolean fromJava =
                reader.getFileTail().getFooter().getWriter() == OrcFile.WriterImplementation.ORC_JAVA.getId();
        OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(settings, !fromJava);
        return reader;
    }

    @Override
    public FSDataInputStream open(Path path) {
        return new FSDataInputStream(new Stream(new RandomAccessInput(file)));
    }

    private static final class Stream extends FSInputStream {
        private final RandomAccessInput bytes;

        Stream(RandomAccessInput bytes) {
            this.bytes = bytes;
        }

        @Override
        public void seek(long position) {
            bytes.position(position);
        }

        @Override
        public long getPos() {
            return bytes.position();
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return bytes.read(ByteBuffer.wrap(into, offset, length));
        }

        @Override
        public void readFully(long position, byte[] into, int offset, int length) throws IOException {
            bytes.readFully(position, into, offset, length);
        }

        @Override
        public void close() {
            bytes.close();
        }
    }
}
