package io.lading.internal.write.sql;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static java.util.Objects.requireNonNull;

import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.server.Session;
import io.lading.internal.server.UpdateResult;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Function;

/**
 * The transport of {@code --server-file}: the server opens a file of rows itself. Each statement gets a new file with
 * a name that cannot be guessed, in a new folder that no other user can list, so nothing is shared or overwritten.
 */
public final class ServerFile implements AutoCloseable {
    private static final String INFIX = ".lading-";

    /** No such file, permission denied, and the server's own three ways to say either. */
    private static final Set<Integer> CANNOT_OPEN = Set.of(2, 13, 29, 1017, 1085);

    private static final Set<Integer> NO_FILE_PRIVILEGE = Set.of(1045, 1227);
    private static final int BUFFER_BYTES = 256 << 10;

    private final Path parent;
    private final ScratchFolder scratch;
    private volatile boolean serverIsAnotherUser;

    private ServerFile(Path parent, String prefix) {
        this.parent = parent;
        scratch = new ScratchFolder(parent, prefix, Option.SERVER_FILE);
    }

    /** Refuses a path that this machine or the server rules out. */
    public static ServerFile at(Path given, Session session) {
        Path path = given.toAbsolutePath();
        boolean isFolder = Files.isDirectory(path);
        Path parent = isFolder ? path : requireNonNull(path.getParent());
        if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
            throw new RefusedException(
                    Message.of(Option.SERVER_FILE, " needs a folder that Lading can write to: ", parent, "."));
        }
        String allowed = session.rows("SELECT @@secure_file_priv").get(0).get(0);
        if (session.flavor() == ServerFlavor.MYSQL && (allowed == null || allowed.equals("NULL"))) {
            throw new RefusedException(Message.of(
                    "The server reads no files of its own, since its secure_file_priv is NULL. Load without ",
                    Option.SERVER_FILE,
                    "."));
        }
        if (allowed != null && !allowed.isEmpty() && !real(parent).startsWith(real(Path.of(allowed)))) {
            throw new RefusedException(Message.of(
                    "The server's secure_file_priv lets it read files in ",
                    allowed,
                    " only, and ",
                    Option.SERVER_FILE,
                    " is ",
                    path,
                    ". Name a path in that folder."));
        }
        return new ServerFile(real(parent), (isFolder ? "rows" : String.valueOf(path.getFileName())) + INFIX);
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException notHere) {
            return path.normalize();
        }
    }

    /** Runs {@code statement} on a file of {@code rows}, which is gone afterwards. */
    UpdateResult load(InputStream rows, Function<Path, UpdateResult> statement) {
        Path file = scratch.newFile();
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES)) {
                rows.transferTo(out);
            }
            return offer(file, statement);
        } catch (IOException e) {
            throw scratch.failure(e);
        } finally {
            file.toFile().delete();
        }
    }

    /** The file stays its owner's alone unless the server turns out to run as someone else. */
    private UpdateResult offer(Path file, Function<Path, UpdateResult> statement) throws IOException {
        boolean shared = serverIsAnotherUser;
        if (shared) {
            Files.setPosixFilePermissions(scratch.folder(), fromString("rwx--x--x"));
            Files.setPosixFilePermissions(file, fromString("rw-r--r--"));
        }
        try {
            return statement.apply(file);
        } catch (ServerException e) {
            if (NO_FILE_PRIVILEGE.contains(e.code())) {
                throw new RefusedException(
                        Message.of(Option.SERVER_FILE, " takes the FILE privilege, which the account lacks."));
            }
            if (!CANNOT_OPEN.contains(e.code())) {
                throw e;
            }
            if (shared) {
                throw new RefusedException(Message.of(
                        "The server cannot open a file in ",
                        parent,
                        ". ",
                        Option.SERVER_FILE,
                        " needs a folder that Lading and the server both see under that name. The server said: ",
                        e.text()));
            }
        }
        serverIsAnotherUser = true;
        return offer(file, statement);
    }

    @Override
    public void close() {
        scratch.close();
    }
}
