// Libraries probe for SCTP, and expect either a channel or an UnsupportedOperationException.
import com.sun.nio.sctp.*;
import java.nio.channels.Channel;
import java.util.List;
import java.util.concurrent.Callable;

public class OptionalProtocols {
    public static void main(String[] args) throws Exception {
        for (var open : List.<Callable<Channel>>of(SctpChannel::open, SctpServerChannel::open, SctpMultiChannel::open)) {
            try {
                open.call().close();
            } catch (UnsupportedOperationException e) {
                System.err.println(e);
            }
            System.out.println("probed");
        }
    }
}
