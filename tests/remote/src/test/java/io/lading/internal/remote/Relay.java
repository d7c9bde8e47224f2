package io.lading.internal.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;

/** Stands between a client and an HTTP server on loopback, to count requests and to cut answers off. */
final class Relay implements AutoCloseable {
    private static final int BYTES_BEFORE_A_CUT = 100_000;

    final AtomicInteger requests = new AtomicInteger();
    final AtomicInteger cutsLeft = new AtomicInteger();

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    Relay(int serverPort) throws IOException {
        inBackground(() -> {
            while (true) {
                join(listener.accept(), new Socket(listener.getInetAddress(), serverPort));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private void join(Socket client, Socket server) {
        AtomicInteger answered = new AtomicInteger();
        pump(client, server, (bytes, count) -> {
            if (new String(bytes, 0, count, ISO_8859_1).contains(" HTTP/1.1\r\n")) {
                requests.incrementAndGet();
                answered.set(0);
            }
            return true;
        });
        pump(
                server,
                client,
                (bytes, count) -> answered.addAndGet(count) < BYTES_BEFORE_A_CUT
                        || cutsLeft.getAndUpdate(left -> Math.max(0, left - 1)) == 0);
    }

    private static void pump(Socket from, Socket to, BiPredicate<byte[], Integer> passes) {
        inBackground(() -> {
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                byte[] bytes = new byte[1 << 15];
                int count;
                while ((count = from.getInputStream().read(bytes)) > 0 && passes.test(bytes, count)) {
                    to.getOutputStream().write(bytes, 0, count);
                }
            }
            return null;
        });
    }

    /** The work ends when its socket is closed. */
    private static void inBackground(Callable<Void> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
