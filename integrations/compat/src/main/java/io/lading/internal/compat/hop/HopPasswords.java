package io.lading.internal.compat.hop;

import io.lading.RefusedException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;

/** Undoes the encoding with which Hop and Kettle obscure a password. */
final class HopPasswords {
    static final String PLACE = "The connection's password";

    private static final String PREFIX = "Encrypted ";
    private static final String USUAL_SEED = "933910847463829827159347601486730416058";
    private static final String SEED = "_TWO_WAY_PASSWORD_ENCODER_SEED";

    private HopPasswords() {}

    static String decode(String stored, HopVariables variables) {
        String text = variables.resolve(stored, PLACE);
        if (text.startsWith("AES ") || text.startsWith("AES2 ")) {
            throw new RefusedException(PLACE + " is encoded by an AES plugin, which Lading does not support."
                    + " Make it a variable, or give --to with an account.");
        }
        if (!text.startsWith(PREFIX)) {
            return text;
        }
        String digits = text.substring(PREFIX.length()).strip();
        if (!digits.matches("-?\\p{XDigit}{1,4096}")) {
            return "";
        }
        BigInteger plain = new BigInteger(digits, 16).xor(seed(variables));
        return plain.signum() == 0 ? "" : new String(plain.toByteArray(), StandardCharsets.UTF_8);
    }

    private static BigInteger seed(HopVariables variables) {
        String name = variables.get("HOP" + SEED).isEmpty() ? "KETTLE" + SEED : "HOP" + SEED;
        String seed = variables.get(name).strip();
        if (!seed.matches("(-?\\d+)?")) {
            throw new RefusedException(name + " is not a decimal number.");
        }
        return new BigInteger(seed.isEmpty() ? USUAL_SEED : seed);
    }
}
