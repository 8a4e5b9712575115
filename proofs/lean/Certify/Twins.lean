import Certify.Local
import Certify.Minors
/-! # Merging two items into one, which acts as the better of them, keeps gross substitutes -/
namespace Certify
variable {m n T a b i j k : Nat} {F : Nat → Rat}

/-- The item `a` may act as itself or as `b`, whichever is better. -/
def either (a b : Nat) (F : Nat → Rat) (S : Nat) : Rat :=
  if S.testBit a then max (F S) (F (S ^^^ 2 ^ a ||| 2 ^ b)) else F S

theorem either_without (out : T.testBit a = false) : either a b F T = F T := by simp [either, out]

theorem either_with (out : T.testBit a = false) :
    either a b F (T ||| 2 ^ a) = max (F (T ||| 2 ^ a)) (F (T ||| 2 ^ b)) := by
  simp [either, show (T ||| 2 ^ a) ^^^ 2 ^ a = T by itemwise]

theorem union_right_comm (A B C : Nat) : A ||| B ||| C = A ||| C ||| B := by ac_rfl

theorem without_or_with (hT : T < 2 ^ n) (ha : a < n) :
    T.testBit a = false ∨ ∃ U < 2 ^ n, U.testBit a = false ∧ T = U ||| 2 ^ a := by
  cases has : T.testBit a
  · exact .inl rfl
  · exact .inr ⟨_, Nat.xor_lt_two_pow hT (single_lt ha), by simp [has], by clear hT; itemwise⟩

/-- Distinct items outside `T`. -/
def Fresh (n T : Nat) (items : List Nat) : Prop :=
  T < 2 ^ n ∧ items.Nodup ∧ ∀ i ∈ items, i < n ∧ T.testBit i = false

theorem LienYan.above (h : LienYan n F) (T p x y z : Nat) (fresh : Fresh n T [p, x, y, z]) :
    F (T ||| 2 ^ p ||| 2 ^ x ||| 2 ^ y) + F (T ||| 2 ^ p ||| 2 ^ z) ≤
        F (T ||| 2 ^ p ||| 2 ^ x ||| 2 ^ z) + F (T ||| 2 ^ p ||| 2 ^ y) ∨
      F (T ||| 2 ^ p ||| 2 ^ x ||| 2 ^ y) + F (T ||| 2 ^ p ||| 2 ^ z) ≤
        F (T ||| 2 ^ p ||| 2 ^ y ||| 2 ^ z) + F (T ||| 2 ^ p ||| 2 ^ x) := by
  simp [Fresh] at fresh
  have := h (T ||| 2 ^ p) (insert_lt fresh.1 fresh.2.2.1.1) x (by omega) y (by omega) z (by omega)
    (by omega) (by omega) (by omega) (by simp [fresh]) (by simp [fresh]) (by simp [fresh])
  clear fresh h; grind only [= Rat.max_def]

/-- The square of `either` at a set that holds `a`. -/
theorem GrossSubstitutes.twin_square (gs : GrossSubstitutes n F) (fresh : Fresh n T [a, b, i, j]) :
    F (T ||| 2 ^ i ||| 2 ^ j ||| 2 ^ a) + F (T ||| 2 ^ b) ≤
      max (F (T ||| 2 ^ i ||| 2 ^ a)) (F (T ||| 2 ^ i ||| 2 ^ b)) +
        max (F (T ||| 2 ^ j ||| 2 ^ a)) (F (T ||| 2 ^ j ||| 2 ^ b)) := by
  simp [Fresh] at fresh
  obtain ⟨hT, _, ⟨ha, _⟩, ⟨hb, ob⟩, ⟨hi, oi⟩, hj, oj⟩ := fresh
  have first := gs.1.pair (insert_lt hT hi) hj ha (by omega)
  have second := gs.1.pair (insert_lt hT hj) hi ha (by omega)
  have triple := gs.2 T hT i hi j hj b hb (by omega) (by omega) (by omega) oi oj ob
  rw [union_right_comm T (2 ^ j)] at second
  clear gs; grind (splits := 30) only [= Rat.max_def]

/-- The triple condition of `either` at a set that holds `a`. -/
theorem LienYan.twin_triple (h : LienYan n F) (fresh : Fresh n T [a, b, i, j, k]) {x : Rat}
    (bound : ∀ p, p = a ∨ p = b → ∀ q, q = a ∨ q = b →
      F (T ||| 2 ^ i ||| 2 ^ k ||| 2 ^ p) + F (T ||| 2 ^ j ||| 2 ^ q) ≤ x ∧
        F (T ||| 2 ^ j ||| 2 ^ k ||| 2 ^ p) + F (T ||| 2 ^ i ||| 2 ^ q) ≤ x) :
    F (T ||| 2 ^ i ||| 2 ^ j ||| 2 ^ a) + F (T ||| 2 ^ k ||| 2 ^ b) ≤ x := by
  simp [Fresh] at fresh
  have t1 := h.above T b i j k (by simp [Fresh, fresh] <;> omega)
  have t2 := h.above T i a j k (by simp [Fresh, fresh] <;> omega)
  have t3 := h.above T i b k j (by simp [Fresh, fresh] <;> omega)
  have t4 := h.above T j a i k (by simp [Fresh, fresh] <;> omega)
  have t5 := h.above T j b k i (by simp [Fresh, fresh] <;> omega)
  have t6 := h.above T k i j b (by simp [Fresh, fresh] <;> omega)
  simp only [forall_eq_or_imp, forall_eq] at bound
  clear h fresh
  simp only [union_right_comm] at *
  grind (splits := 30) only

theorem GrossSubstitutes.either_submodular (gs : GrossSubstitutes (m + 1) F) (ha : a < m) :
    Submodular m (either a m F) := by
  suffices square : ∀ S < 2 ^ m, ∀ i < m, ∀ j < m, i ≠ j → i ≠ a → S.testBit i = false → S.testBit j = false →
      either a m F (S ||| 2 ^ i ||| 2 ^ j) + either a m F S ≤ either a m F (S ||| 2 ^ i) + either a m F (S ||| 2 ^ j) by
    refine submodular_of_local fun S hS i hi j hj oi oj => ?_
    by_cases e : i = a
    · rw [union_right_comm, Rat.add_comm (either a m F (S ||| 2 ^ i))]
      exact square S hS j (by omega) i hi (by omega) (by omega) oj oi
    · exact square S hS i hi j (by omega) (by omega) e oi oj
  intro S hS i hi j hj ij ia oi oj
  have pair := fun {T} (hT : T < 2 ^ (m + 1)) x y (ok : x ≤ m ∧ y ≤ m ∧ x ≠ y) =>
    gs.1.pair (a := x) (b := y) hT (by omega) (by omega) ok.2.2
  rcases without_or_with hS ha with oa | ⟨T, hT, oa, rfl⟩
  · have own := pair (T := S) (by omega) i j (by omega)
    by_cases ja : j = a
    · have twin := pair (T := S) (by omega) i m (by omega)
      simp [ja, either_with, either_without, oa, ia] at own ⊢
      clear gs pair; grind only [= Rat.max_def]
    · simpa [either_without, oa, ia, ja] using own
  · simp [Nat.testBit_two_pow] at oi oj
    have om := Nat.testBit_lt_two_pow hT
    have wide : T < 2 ^ (m + 1) := by omega
    have own := pair (insert_lt (i := a) wide (by omega)) i j (by omega)
    have twin := pair (insert_lt (i := m) wide (by omega)) i j (by omega)
    have first := gs.twin_square (T := T) (a := a) (b := m) (i := i) (j := j)
      (by simp [Fresh, wide, oa, om, oi, oj]; omega)
    have second := gs.twin_square (T := T) (a := m) (b := a) (i := i) (j := j)
      (by simp [Fresh, wide, oa, om, oi, oj]; omega)
    simp only [union_right_comm _ (2 ^ a), union_right_comm _ (2 ^ m)] at own twin ⊢
    simp [either_with, oa, ia, Ne.symm oj.2]
    clear gs pair; grind (splits := 30) only [= Rat.max_def]

theorem LienYan.either (h : LienYan (m + 1) F) (ha : a < m) : LienYan m (either a m F) := by
  intro S hS i hi j hj k hk ij ik jk oi oj ok
  rcases without_or_with hS ha with oa | ⟨T, hT, oa, rfl⟩
  · have om := Nat.testBit_lt_two_pow hS
    have triple := fun x y z (ne : x ≤ m ∧ y ≤ m ∧ z ≤ m ∧ x ≠ y ∧ x ≠ z ∧ y ≠ z) =>
      h S (by omega) x (by omega) y (by omega) z (by omega) (by omega) (by omega) (by omega)
    have own := triple i j k (by omega) oi oj ok
    have twin := And.intro (triple m j k (by omega) om oj ok)
      (And.intro (triple i m k (by omega) oi om ok) (triple i j m (by omega) oi oj om))
    clear triple h
    by_cases moved : i = a ∨ j = a ∨ k = a
    · rcases moved with e | e | e <;> subst a
      · replace twin := twin.1
        simp only [union_right_comm _ (2 ^ i), union_right_comm _ (2 ^ m)] at own twin ⊢
        simp [either_with, either_without, oa, ij.symm, ik.symm]
        grind (splits := 30) only [= Rat.max_def]
      · replace twin := twin.2.1
        simp only [union_right_comm _ (2 ^ j), union_right_comm _ (2 ^ m)] at own twin ⊢
        simp [either_with, either_without, oa, ij, jk.symm]
        grind (splits := 30) only [= Rat.max_def]
      · simp [either_with, either_without, oa, ik, jk]
        replace twin := twin.2.2; grind (splits := 30) only [= Rat.max_def]
    · simp only [not_or] at moved
      simpa [either_without, oa, moved] using own
  simp [Nat.testBit_two_pow] at oi oj ok
  have om := Nat.testBit_lt_two_pow hT
  have wide : T < 2 ^ (m + 1) := by omega
  simp only [union_right_comm _ (2 ^ a)]
  simp [either_with, oa, Ne.symm oi.2, Ne.symm oj.2, Ne.symm ok.2]
  generalize top : max (max (F (T ||| 2 ^ i ||| 2 ^ k ||| 2 ^ a)) _ + _ : Rat) _ = x
  have bound : ∀ p, p = a ∨ p = m → ∀ q, q = a ∨ q = m →
      F (T ||| 2 ^ i ||| 2 ^ k ||| 2 ^ p) + F (T ||| 2 ^ j ||| 2 ^ q) ≤ x ∧
        F (T ||| 2 ^ j ||| 2 ^ k ||| 2 ^ p) + F (T ||| 2 ^ i ||| 2 ^ q) ≤ x := by
    simp only [forall_eq_or_imp, forall_eq]; clear h; grind (splits := 30) only [= Rat.max_def]
  have first := h.twin_triple (by simp [Fresh, wide, oa, om, oi, oj, ok]; omega) bound
  have second := h.twin_triple (a := m) (b := a) (by simp [Fresh, wide, oa, om, oi, oj, ok]; omega)
    fun p hp q hq => bound p hp.symm q hq.symm
  have own := h.above T a i j k (by simp [Fresh, wide, oa, oi, oj, ok]; omega)
  have twin := h.above T m i j k (by simp [Fresh, wide, om, oi, oj, ok]; omega)
  simp only [union_right_comm _ (2 ^ a), union_right_comm _ (2 ^ m)] at own twin
  have := And.intro (bound a (.inl rfl) a (.inl rfl)) (bound m (.inr rfl) m (.inr rfl))
  clear h bound top; grind (splits := 30) only [= Rat.max_def]

end Certify
