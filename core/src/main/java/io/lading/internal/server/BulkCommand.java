package io.lading.internal.server;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Iterator;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.export.Prepare;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.message.client.PreparePacket;
import org.mariadb.jdbc.message.server.OkPacket;
import org.mariadb.jdbc.util.constants.Capabilities;

/**
 * MariaDB's COM_STMT_BULK_EXECUTE, which runs a prepared statement for many rows. JDBC's batches use it too, but make
 * an object of every value.
 */
final class BulkCommand implements ClientMessage {
    private static final int COMMAND = 0xFA;
    private static final short SEND_TYPES = 128;

    private final int statementId;
    private final ByteBuffer body;

    private BulkCommand(int statementId, ByteBuffer body) {
        this.statementId = statementId;
        this.body = body;
    }

    static boolean isOffered(org.mariadb.jdbc.Connection connection) {
        Context context = connection.getContext();
        return context.hasClientCapability(Capabilities.STMT_BULK_OPERATIONS)
                && context.hasServerCapability(Capabilities.STMT_BULK_OPERATIONS);
    }

    /** Sends each body, and stops at the first that raises a warning. */
    static UpdateResult run(org.mariadb.jdbc.Connection connection, String sql, Iterator<ByteBuffer> bodies)
            throws SQLException {
        Client client = connection.getClient();
        Prepare prepared =
                (Prepare) client.execute(new PreparePacket(sql), false).get(0);
        try {
            long rows = 0;
            int warnings = 0;
            while (warnings == 0 && bodies.hasNext()) {
                BulkCommand command = new BulkCommand(prepared.getStatementId(), bodies.next());
                rows += ((OkPacket) client.execute(command, false).get(0)).getAffectedRows();
                warnings = client.getContext().getWarning();
            }
            return new UpdateResult(rows, warnings);
        } finally {
            if (!client.isClosed()) {
                client.closePrepare(prepared);
            }
        }
    }

    @Override
    public int encode(Writer writer, Context context) throws IOException {
        writer.initPacket();
        writer.writeByte(COMMAND);
        writer.writeInt(statementId);
        writer.writeShort(SEND_TYPES);
        writer.writeBytes(body.array(), body.arrayOffset(), body.limit());
        writer.flush();
        return 1;
    }
}
