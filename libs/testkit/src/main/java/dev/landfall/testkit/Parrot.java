package dev.landfall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** A server that asks for a password, and refuses it with an error that quotes it. */
public final class Parrot implements AutoCloseable {
    private static final int SSL_REQUEST = 80877103;

    private final ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    private final AtomicInteger quoted = new AtomicInteger();

    public Parrot(String scheme) throws IOException {
        Thread thread = new Thread(() -> {
            while (!listener.isClosed()) {
                try (Socket client = listener.accept()) {
                    DataInputStream in = new DataInputStream(client.getInputStream());
                    DataOutputStream out = new DataOutputStream(client.getOutputStream());
                    switch (scheme) {
                        case "postgresql" -> postgres(in, out);
                        case "mqtt" -> mqtt(in, out);
                        default -> ftp(in, out);
                    }

                } catch (IOException gone) {
                    // The next client is served all the same.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How often it has quoted the password. */
    public int quoted() {
        return quoted.get();
    }

    private byte[] quote(String heard) {
        if (heard.contains(Leaks.PASSWORD)) {
            quoted.incrementAndGet();
        }
        return ("No login with " + Leaks.PASSWORD + " here").getBytes(UTF_8);
    }

    private void postgres(DataInputStream in, DataOutputStream out) throws IOException {
        if (ByteBuffer.wrap(in.readNBytes(in.readInt() - 4)).getInt() == SSL_REQUEST) {
            out.write('N');
            in.skipNBytes(in.readInt() - 4);
        }
        out.write(new byte[] {'R', 0, 0, 0, 8, 0, 0, 0, 3});
        in.readByte();
        byte[] said = quote(new String(in.readNBytes(in.readInt() - 4), UTF_8));
        byte[] fields = ("SFATAL\0C28P01\0M" + new String(said, UTF_8) + "\0\0").getBytes(UTF_8);
        out.write('E');
        out.writeInt(fields.length + 4);
        out.write(fields);
    }

    /** Version 5's CONNACK, with a reason string. */
    private void mqtt(DataInputStream in, DataOutputStream out) throws IOException {
        in.readByte();
        int first = in.readUnsignedByte();
        byte[] said = quote(
                new String(in.readNBytes(first < 128 ? first : first - 128 + 128 * in.readUnsignedByte()), UTF_8));
        out.write(new byte[] {
            0x20, (byte) (said.length + 6), 0, (byte) 0x86, (byte) (said.length + 3), 0x1F, 0, (byte) said.length
        });
        out.write(said);
    }

    private void ftp(DataInputStream in, DataOutputStream out) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        out.writeBytes("220 Ready\r\n");
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            out.writeBytes(
                    line.startsWith("PASS") ? "421 " + new String(quote(line), UTF_8) + "\r\n" : "331 Go on\r\n");
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
