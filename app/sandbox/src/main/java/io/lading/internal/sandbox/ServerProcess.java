package io.lading.internal.sandbox;

import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A running server, whichever command started it. */
final class ServerProcess {
    private static final long POLL_MILLIS = 10;
    private static final int GREETING_MILLIS = 1000;

    private final ProcessHandle process;
    private final Path data;

    private ServerProcess(ProcessHandle process, Path data) {
        this.process = process;
        this.data = data;
    }

    /**
     * Looks for the server of a data folder among this user's processes. A file with its process id would be missing
     * after a kill at the wrong moment, and would name an unrelated process after a reboot.
     */
    static Optional<ServerProcess> find(Path data) {
        return ProcessHandle.allProcesses()
                .map(process -> new ServerProcess(process, data))
                .filter(ServerProcess::isRunning)
                .findFirst();
    }

    /** Whether a server greets a client on the port. */
    static boolean answers(int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(LoopbackPorts.loopback(port), GREETING_MILLIS);
            socket.setSoTimeout(GREETING_MILLIS);
            return socket.getInputStream().read() >= 0;
        } catch (IOException notYet) {
            return false;
        }
    }

    static void pause() throws InterruptedException {
        Thread.sleep(POLL_MILLIS);
    }

    /** Goes by the arguments, which an ended process loses even while no parent collects it. */
    boolean isRunning() {
        ProcessHandle.Info info = process.info();
        List<String> arguments = List.of(info.arguments().orElse(new String[0]));
        return arguments.contains("--no-defaults")
                && arguments.contains("--datadir=" + data)
                && info.user().equals(ProcessHandle.current().info().user());
    }

    /** Asks for a clean shutdown, and waits for it. */
    void stop() throws InterruptedException {
        while (isRunning()) {
            // Repeated, since a server that is still starting may not react to it.
            process.destroy();
            pause();
        }
    }

    void kill() throws InterruptedException {
        process.destroyForcibly();
        while (isRunning()) {
            pause();
        }
    }
}
