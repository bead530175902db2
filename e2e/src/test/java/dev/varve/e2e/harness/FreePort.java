package dev.varve.e2e.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Ports on 127.0.0.1 for servers whose address must be known before they start, or outlast a restart. They lie below
 * those that the system hands out, and each test process has a range of its own.
 */
public final class FreePort {
    private static final int RANGE = 200;
    private static final int FIRST =
            12_000 + RANGE * (int) (ProcessHandle.current().pid() % 100);

    private static int tried;

    private FreePort() {}

    public static synchronized int next() {
        for (int left = RANGE; left > 0; left--) {
            try (ServerSocket socket = new ServerSocket(FIRST + tried++ % RANGE, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                // The next one may be free.
            }
        }
        throw new AssertionError("no free port from " + FIRST);
    }

    public static String address() {
        return "127.0.0.1:" + next();
    }
}
