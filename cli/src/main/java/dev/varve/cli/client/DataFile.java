package dev.varve.cli.client;

import dev.varve.cli.output.Terminal;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.api.ApiLimits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is to be uploaded. {@code bytes} is 0 for a pipe, whose size is not known. */
public record DataFile(Path path, long bytes) {

    /** Refuses a file that can't be uploaded, so that a command with several files fails before it sends the first. */
    public static DataFile of(Path path) {
        checkReadable(path);
        if (Files.isDirectory(path)) {
            throw new Refusal(path + " is a folder. Name the files in it, or run `varve build " + path + "`.");
        }
        long bytes = Files.isRegularFile(path) ? path.toFile().length() : 0;
        ApiLimits.checkUpload(path.toString(), bytes);
        return new DataFile(path, bytes);
    }

    public static void checkReadable(Path path) {
        if (!Files.isReadable(path)) {
            throw new Refusal(Files.exists(path) ? "You may not read " + path + "." : path + " does not exist.");
        }
    }

    public String name() {
        return String.valueOf(path.getFileName());
    }

    void copyTo(OutputStream out, Terminal terminal) throws IOException {
        byte[] buffer = new byte[1 << 18];
        long sent = 0;
        try (InputStream in = Files.newInputStream(path)) {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                sent += length;
                ApiLimits.checkUpload(path.toString(), sent);
                checkUnchanged(sent <= bytes);
                out.write(buffer, 0, length);
                terminal.progress(
                        "sending " + name() + ", " + (sent >> 20) + " MB", bytes == 0 ? null : (double) sent / bytes);
            }
        }
        checkUnchanged(sent == bytes);
    }

    private void checkUnchanged(boolean sizeFits) {
        if (bytes > 0 && !sizeFits) {
            throw new Refusal(path + " changed while it was being sent. Try again once it is complete.");
        }
    }
}
