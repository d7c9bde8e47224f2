package io.lading.internal.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads certificates and private keys from the PEM files that the mysql client takes. */
final class Pem {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");
    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([^-]*)-----END");
    private static final int DER_SEQUENCE = 0x30;
    private static final int DER_OCTET_STRING = 0x04;
    private static final byte[] DER_ZERO = {0x02, 1, 0};

    private Pem() {}

    static List<Certificate> certificates(Option option, Path file) {
        List<Certificate> certificates = new ArrayList<>();
        Matcher block = CERTIFICATE.matcher(LoginFiles.read(Message.of(option, " file"), file));
        try {
            while (block.find()) {
                certificates.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(block.group().getBytes(UTF_8))));
            }
        } catch (CertificateException e) {
            throw LoginFiles.unreadable(Message.of(option, " file"), file, e);
        }
        if (certificates.isEmpty()) {
            throw new WrongCallException(Message.of("The ", option, " file ", file, " holds no PEM certificate."));
        }
        return certificates;
    }

    /** The key that belongs to a certificate's public key, from PKCS#8, PKCS#1 or SEC 1. */
    static PrivateKey privateKey(Path file, PublicKey publicKey) {
        String text = LoginFiles.read(Message.of(Option.SSL_KEY, " file"), file);
        Matcher block = KEY.matcher(text);
        if (!block.find()) {
            throw new WrongCallException(
                    text.contains("ENCRYPTED")
                            ? Message.of(
                                    "The key in ",
                                    file,
                                    " is encrypted. Decrypt it with openssl pkey, or use ",
                                    Option.KEY_STORE,
                                    ".")
                            : Message.of(
                                    file, " holds no PEM private key. Name the key's file with ", Option.SSL_KEY, "."));
        }
        Message mismatch =
                Message.of("The key in ", file, " does not belong to the certificate of ", Option.SSL_CERT, ".");
        try {
            byte[] bytes = Base64.getMimeDecoder().decode(block.group(2));
            byte[] pkcs8 = block.group(1).isEmpty() ? bytes : toPkcs8(bytes, publicKey);
            PrivateKey key =
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            if (key instanceof RSAKey own
                    && publicKey instanceof RSAKey certified
                    && !own.getModulus().equals(certified.getModulus())) {
                throw new WrongCallException(mismatch);
            }
            return key;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new LadingException(LadingException.Kind.WRONG_CALL, mismatch, e);
        }
    }

    /** Java reads only PKCS#8, which is a bare key behind the algorithm identifier that opens its public key. */
    private static byte[] toPkcs8(byte[] bareKey, PublicKey publicKey) {
        byte[] encoded = publicKey.getEncoded();
        int start = encoded[1] >= 0 ? 2 : 2 + (encoded[1] & 0x7F);
        byte[] algorithm = Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
        return der(DER_SEQUENCE, DER_ZERO, algorithm, der(DER_OCTET_STRING, bareKey));
    }

    private static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        int length = content.size();
        ByteBuffer element = ByteBuffer.allocate(4 + length).put((byte) tag);
        if (length > 0xFF) {
            element.put((byte) 0x82).put((byte) (length >> 8));
        } else if (length > 0x7F) {
            element.put((byte) 0x81);
        }
        element.put((byte) length).put(content.toByteArray());
        return Arrays.copyOf(element.array(), element.position());
    }
}
