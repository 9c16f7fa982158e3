import static org.mockito.Mockito.*;

import java.util.*;

public class Mocks {
    static final class Prices {
        final int of(String item) { return item.length(); }

        int total(List<String> items) { return items.stream().mapToInt(this::of).sum(); }
    }

    public static void main(String[] args) {
        List<String> basket = Arrays.asList("tea", "coffee");
        Prices real = new Prices(), spied = spy(real), mocked = mock(Prices.class);
        doReturn(100).when(spied).of("tea");
        when(mocked.of(anyString())).thenThrow(new IllegalStateException("closed"));
        System.out.println(real.total(basket) + " " + spied.total(basket) + " " + mocked.total(basket));
        try {
            mocked.of("milk");
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
        verify(spied).of("coffee");

        StringJoiner joiner = mock(StringJoiner.class);
        when(joiner.length()).thenReturn(42);
        System.out.println(joiner.length() + " " + joiner.add("ignored") + " " + new StringJoiner("-").add("a").add("b").length());

        Optional<?> optional = mock(Optional.class);
        when(optional.isPresent()).thenReturn(true);
        System.out.println(optional.isPresent() + " " + optional.get() + " " + Optional.empty().isPresent());
        System.out.println(mockingDetails(optional).getInvocations().size() + " calls recorded");
    }
}
