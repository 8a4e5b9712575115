import Certify.Leaves
/-! # Matroid ranks, from independent sets and from bases -/
namespace Certify
variable {n : Nat} {f : Nat → Rat}

/-- Every item of `A` is in `B`. -/
def Within (A B : Nat) : Prop := ∀ i, A.testBit i → B.testBit i

theorem Within.size_le {A B : Nat} (h : Within A B) (n : Nat) : size n A ≤ size n B := load_le fun i _ => h i

/-! ## Independent sets -/

structure Independence (n : Nat) (free : Nat → Prop) : Prop where
  subset : ∀ I J, free J → Within I J → free I
  augment : ∀ I J, free I → free J → size n I < size n J →
    ∃ i < n, J.testBit i ∧ I.testBit i = false ∧ free (I ||| 2 ^ i)

variable {free : Nat → Prop}

theorem Independence.extend (h : Independence n free) {J : Nat} (hJ : free J) (k : Nat) : ∀ I, free I →
    size n J ≤ size n I + k → ∃ K, free K ∧ Within I K ∧ Within K (I ||| J) ∧ size n J ≤ size n K := by
  induction k with
  | zero => exact fun I hI le => ⟨I, hI, fun _ => id, fun _ has => by simp [has], le⟩
  | succ k ih =>
    intro I hI le
    by_cases small : size n I < size n J
    · obtain ⟨i, hi, has, new, more⟩ := h.augment I J hI hJ small
      obtain ⟨K, hK, low, high, large⟩ := ih _ more (by rw [size_insert hi new]; omega)
      refine ⟨K, hK, fun j e => low j (by simp [e]), fun j e => ?_, large⟩
      have := high j e
      simp only [Nat.testBit_or, Nat.testBit_two_pow] at this ⊢
      clear ih; grind
    · exact ih I hI (by omega)

/-- The size of a largest independent subset is a matroid rank. -/
theorem Independence.matroidRank (h : Independence n free)
    (below : ∀ S < 2 ^ n, ∀ I, free I → Within I S → size n I ≤ f S)
    (tight : ∀ S < 2 ^ n, ∃ I, free I ∧ Within I S ∧ f S = size n I) : MatroidRank n f := by
  refine ⟨⟨⟨?_, fun A hA B hB => ?_⟩, fun A hA B hB => ?_⟩, fun S hS => ?_⟩
  · obtain ⟨I, _, inside, e⟩ := tight 0 (Nat.two_pow_pos n)
    rw [e, Nat.le_zero.1 (Nat.le_trans (inside.size_le n) (Nat.le_of_eq load_empty))]; rfl
  · obtain ⟨I, hI, inside, e⟩ := tight A hA
    exact e ▸ below _ (Nat.or_lt_two_pow hA hB) I hI fun i has => by simp [inside i has]
  · obtain ⟨I, hI, inI, eI⟩ := tight _ (inter_lt (B := B) hA)
    obtain ⟨J, hJ, inJ, eJ⟩ := tight _ (Nat.or_lt_two_pow hA hB)
    obtain ⟨K, hK, low, high, large⟩ := h.extend hJ (size n J) I hI (by omega)
    have part := fun S hS => below S hS (K &&& S) (h.subset _ K hK (by simp +contextual [Within]))
      (by simp [Within])
    have count : size n J + size n I ≤ size n (K &&& A) + size n (K &&& B) := by
      refine Nat.le_trans (Nat.add_le_add (Nat.le_trans large (load_le fun i _ => ?_)) (load_le fun i _ => ?_))
        (Nat.le_of_eq (load_modular ..))
      all_goals
        have := And.intro (And.intro (inI i) (inJ i)) (And.intro (low i) (high i))
        simp only [Nat.testBit_or, Nat.testBit_and] at this ⊢
        clear part below tight; grind
    rw [← Rat.natCast_le_natCast, Rat.natCast_add, Rat.natCast_add] at count
    rw [eI, eJ]
    exact Rat.le_trans count (Rat.le_trans (Rat.add_le_add_right.2 (part A hA)) (Rat.add_le_add_left.2 (part B hB)))
  · obtain ⟨I, _, inside, e⟩ := tight S hS
    exact ⟨⟨size n I, e⟩, by rw [e, ← size_cast]; exact Rat.natCast_le_natCast.2 (inside.size_le n)⟩

/-! ## Bases -/

/-- Sets of one size. A basis less any item is completed by an item of any basis. -/
structure Bases (n : Nat) (bases : List Nat) : Prop where
  equal : ∀ A ∈ bases, ∀ B ∈ bases, size n A = size n B
  exchange : ∀ A ∈ bases, ∀ B ∈ bases, ∀ i < n, A.testBit i →
    ∃ j < n, B.testBit j ∧ (A ^^^ 2 ^ i).testBit j = false ∧ (A ^^^ 2 ^ i ||| 2 ^ j) ∈ bases

theorem Bases.independence {bases : List Nat} (h : Bases n bases) :
    Independence n fun I => ∃ B ∈ bases, Within I B := by
  refine ⟨fun I J ⟨B, hB, inB⟩ inJ => ⟨B, hB, fun i e => inB i (inJ i e)⟩, ?_⟩
  intro I J ⟨A, hA, inA⟩ ⟨B, hB, inB⟩ small
  -- Move `A` towards `B`, and keep `I` inside it.
  induction e : size n (diff A B) using Nat.strongRecOn generalizing A with | _ k ih => ?_
  by_cases stray : ∃ i < n, A.testBit i ∧ I.testBit i = false ∧ B.testBit i = false
  · obtain ⟨i, hi, has, outI, outB⟩ := stray
    obtain ⟨j, _, from_, _, next⟩ := h.exchange A hA B hB i hi has
    refine ih _ ?_ _ next (fun x hx => ?_) rfl <;> clear ih
    · have step := size_insert (S := diff (A ^^^ 2 ^ i ||| 2 ^ j) B) hi (by simp [diff, has]; grind)
      rw [show diff (A ^^^ 2 ^ i ||| 2 ^ j) B ||| 2 ^ i = diff A B by clear step next e; unfold diff; itemwise] at step
      omega
    · have := inA x hx
      simp only [Nat.testBit_or, Nat.testBit_xor, Nat.testBit_two_pow]; grind
  clear ih e
  by_cases found : ∃ i < n, J.testBit i ∧ I.testBit i = false ∧ A.testBit i
  · obtain ⟨i, hi, has, new, inside⟩ := found
    refine ⟨i, hi, has, new, A, hA, fun x => ?_⟩
    have := inA x
    simp only [Nat.testBit_or, Nat.testBit_two_pow]; clear stray; grind
  have count : size n A + size n J ≤ size n B + size n I := by
    unfold size
    rw [← load_modular, ← load_modular _ B]
    refine Nat.add_le_add (load_le fun i hi => ?_) (load_le fun i hi => ?_) <;> have := inB i <;>
      simp only [Nat.testBit_or, Nat.testBit_and] <;> grind
  have := h.equal A hA B hB
  omega

/-- The most items that `S` shares with a basis is a matroid rank. -/
theorem Bases.matroidRank {bases : List Nat} (h : Bases n bases)
    (most : ∀ S < 2 ^ n, (∀ B ∈ bases, size n (S &&& B) ≤ f S) ∧ ∃ B ∈ bases, f S = size n (S &&& B)) :
    MatroidRank n f := by
  refine h.independence.matroidRank (fun S hS I ⟨B, hB, inB⟩ inS => ?_) fun S hS => ?_
  · exact Rat.le_trans (Rat.natCast_le_natCast.2 (load_le fun i _ e => by simp [inB i e, inS i e]))
      ((most S hS).1 B hB)
  · obtain ⟨B, hB, e⟩ := (most S hS).2
    exact ⟨S &&& B, ⟨B, hB, by simp [Within]⟩, by simp +contextual [Within], e⟩

end Certify
