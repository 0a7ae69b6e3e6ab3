package launch

import "testing"

func TestAKeeperEvictsNobody(t *testing.T) {
	if err := (&attendant{keeper: true}).obey(t.Context(), []byte(`{"evict": []}`)); err == nil {
		t.Error("it took the order")
	}
}
