package io.lading.internal.server.login;

import java.lang.reflect.Field;
import org.mariadb.jdbc.Connection;
import org.mariadb.jdbc.client.impl.StandardClient;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.socket.impl.CompressOutputStream;
import org.mariadb.jdbc.client.util.MutableByte;

/**
 * Makes {@code LOAD DATA LOCAL} work on a compressed connection. Connector/J 3.5.11 restarts the numbering of
 * compressed packets at each flush, also in the middle of a stream, and the server then drops the connection. The
 * driver restarts it at each command too, which is all that the protocol wants.
 */
final class CompressedStreaming {
    private CompressedStreaming() {}

    static void repair(Connection connection) {
        try {
            Object writer = field(StandardClient.class, "writer").get(connection.getClient());
            if (field(Writer.class, "out").get(writer) instanceof CompressOutputStream compressor) {
                Field sequence = field(CompressOutputStream.class, "sequence");
                sequence.set(compressor, new UnbrokenSequence((MutableByte) sequence.get(compressor)));
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Compression does not work with this version of MariaDB Connector/J", e);
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** The compressor's view of the connection's packet number. */
    private static final class UnbrokenSequence extends MutableByte {
        private final MutableByte shared;

        UnbrokenSequence(MutableByte shared) {
            this.shared = shared;
        }

        @Override
        public byte incrementAndGet() {
            return shared.incrementAndGet();
        }

        @Override
        public void set(byte restart) {
            // This is the restart to leave out.
        }
    }
}
